package dev.ebla.model;

import java.util.List;

/** Changes to one row that start from its newest values, applied in order and atomically. */
public record ReadModifyWrite(Bytes row, List<Rule> rules) {
  /** How one column changes. */
  public sealed interface Rule {
    String family();

    Bytes qualifier();
  }

  /** Adds to a counter of 8 big-endian bytes. An absent one is 0. */
  public record Increment(String family, Bytes qualifier, long amount) implements Rule {}

  /** Adds to the end of a value. An absent one is empty. */
  public record Append(String family, Bytes qualifier, Bytes suffix) implements Rule {}

  public ReadModifyWrite {
    Limits.checkRowKey(row.size());
    rules = List.copyOf(rules);
    if (rules.isEmpty()) {
      throw new IllegalArgumentException("a read-modify-write needs at least one rule");
    }
    long size = row.size();
    for (Rule rule : rules) {
      Limits.check("a qualifier", rule.qualifier().size(), Limits.QUALIFIER_BYTES);
      int suffix = rule instanceof Append append ? append.suffix().size() : 0;
      Limits.check("a value", suffix, Limits.VALUE_BYTES);
      size += 16L + rule.family().length() + rule.qualifier().size() + suffix;
    }
    Limits.check("a row mutation", size, Limits.ROW_MUTATION_BYTES);
  }

  public static ReadModifyWrite of(Bytes row, Rule... rules) {
    return new ReadModifyWrite(row, List.of(rules));
  }
}
