package dev.ebla.batch.query;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A test of a row. It has no negation, and so no third truth value: whoever builds one negates the
 * sets of values instead. The static methods keep it flat, with one test of each field in a list.
 */
public sealed interface Condition extends Serializable {
  /** The field has one of these {@link Sortable} values or, with {@code orNull}, none. */
  record In(Field field, RowSet values, boolean orNull) implements Condition {}

  /** Every term holds or, if not {@code all}, at least one. */
  record Junction(boolean all, List<Condition> terms) implements Condition {}

  static Condition of(boolean truth) {
    return new Junction(truth, List.of());
  }

  static Condition in(Field field, RowSet values, boolean orNull) {
    boolean neverNull = field instanceof Field.KeyPart;
    if (values.isEmpty() && (neverNull || !orNull)) {
      return of(false);
    }
    return values.equals(RowSet.ALL) && (neverNull || orNull)
        ? of(true)
        : new In(field, values, orNull && !neverNull);
  }

  static Condition all(List<Condition> terms) {
    return join(true, terms);
  }

  static Condition join(boolean all, List<Condition> terms) {
    Map<Field, In> tests = new LinkedHashMap<>();
    List<Condition> kept = new ArrayList<>();
    for (Condition given : terms) {
      for (Condition term : given.termsOf(all)) {
        if (term instanceof In test) {
          tests.merge(test.field(), test, (a, b) -> combine(all, a, b));
        } else {
          kept.add(term);
        }
      }
    }
    tests.values().forEach(test -> kept.add(in(test.field(), test.values(), test.orNull())));
    kept.removeIf(term -> term.is(all));
    if (kept.stream().anyMatch(term -> term.is(!all))) {
      return of(!all);
    }
    return kept.size() == 1 ? kept.get(0) : new Junction(all, List.copyOf(kept));
  }

  /** Whether this is a constant. */
  default boolean is(boolean truth) {
    return this instanceof Junction junction
        && junction.all() == truth
        && junction.terms().isEmpty();
  }

  /** The terms of which this is the conjunction or, if not {@code all}, the disjunction. */
  default List<Condition> termsOf(boolean all) {
    return this instanceof Junction junction && junction.all() == all
        ? junction.terms()
        : List.of(this);
  }

  default Stream<In> tests() {
    return this instanceof Junction junction
        ? junction.terms().stream().flatMap(Condition::tests)
        : Stream.of((In) this);
  }

  /** What is left to test once a field is known to have this value. */
  default Condition given(Field field, Bytes value) {
    if (this instanceof Junction junction) {
      return join(
          junction.all(), junction.terms().stream().map(term -> term.given(field, value)).toList());
    }
    return this instanceof In test && test.field().equals(field)
        ? of(Sortable.contains(test.values(), value.sharedArray(), 0, value.size()))
        : this;
  }

  /** A set that holds this field's value in every row that passes, where it has one. */
  default RowSet valuesOf(Field field) {
    if (this instanceof Junction junction) {
      return junction.terms().stream()
          .map(term -> term.valuesOf(field))
          .reduce(junction.all() ? RowSet::intersect : RowSet::union)
          .orElse(junction.all() ? RowSet.ALL : RowSet.NONE);
    }
    return this instanceof In test && test.field().equals(field) ? test.values() : RowSet.ALL;
  }

  private static In combine(boolean all, In a, In b) {
    return all
        ? new In(a.field(), a.values().intersect(b.values()), a.orNull() && b.orNull())
        : new In(a.field(), a.values().union(b.values()), a.orNull() || b.orNull());
  }
}
