package dev.ebla.model.schema;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Which versions of a family's cells are garbage. Reads apply the rule, so a collected cell is
 * never seen, whether or not a compaction has removed it. {@code toString} gives the syntax that
 * {@link #parse} reads.
 */
public sealed interface GcRule {
  GcRule KEEP_ALL = new KeepAll();

  /**
   * Whether a cell is garbage at time {@code now}. If it is, so is every older cell of its column.
   *
   * @param newer how many newer versions the column has
   */
  boolean collects(int newer, long timestamp, long now);

  /**
   * Reads {@code all}, {@code versions=3} or {@code age=30d} (also {@code h}, {@code m}, {@code
   * s}), joined by {@code or} to collect what either would, or {@code and} for what both would,
   * with parentheses to group.
   */
  static GcRule parse(String text) {
    return new GcRuleParser(text).parse();
  }

  /** Keeps every version for ever. */
  record KeepAll() implements GcRule {
    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return false;
    }

    @Override
    public String toString() {
      return "all";
    }
  }

  /** Keeps the newest {@code count} versions. */
  record MaxVersions(int count) implements GcRule {
    public MaxVersions {
      if (count < 1) {
        throw new IllegalArgumentException("a rule must keep at least 1 version, not " + count);
      }
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return newer >= count;
    }

    @Override
    public String toString() {
      return "versions=" + count;
    }
  }

  /** Keeps versions no older than {@code age}, a whole number of seconds. */
  record MaxAge(Duration age) implements GcRule {
    private static final Duration LONGEST = Duration.ofDays(36_500_000);

    public MaxAge {
      if (age.toSeconds() < 1 || age.toNanosPart() != 0 || age.compareTo(LONGEST) > 0) {
        throw new IllegalArgumentException(
            "a maximum age is a whole number of seconds, from 1 to 100,000 years");
      }
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return timestamp < now - age.toSeconds() * 1_000_000;
    }

    @Override
    public String toString() {
      return "age=" + GcRuleParser.format(age);
    }
  }

  /** Collects what any of its rules would. */
  record Union(List<GcRule> rules) implements GcRule {
    public Union {
      rules = checked(rules);
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return rules.stream().anyMatch(rule -> rule.collects(newer, timestamp, now));
    }

    @Override
    public String toString() {
      return join(rules, " or ");
    }
  }

  /** Collects what all of its rules would. */
  record Intersection(List<GcRule> rules) implements GcRule {
    public Intersection {
      rules = checked(rules);
    }

    @Override
    public boolean collects(int newer, long timestamp, long now) {
      return rules.stream().allMatch(rule -> rule.collects(newer, timestamp, now));
    }

    @Override
    public String toString() {
      return join(rules, " and ");
    }
  }

  private static List<GcRule> checked(List<GcRule> rules) {
    if (rules.size() < 2) {
      throw new IllegalArgumentException("a union or intersection needs at least two rules");
    }
    return List.copyOf(rules);
  }

  private static String join(List<GcRule> rules, String word) {
    return rules.stream().map(GcRule::toString).collect(Collectors.joining(word, "(", ")"));
  }
}
