package dev.ebla.model;

import dev.ebla.model.filter.Filter;

/**
 * What a conditional write asks of its row.
 *
 * @param expectsCell whether the check holds when the selection finds a cell, or when it finds none
 */
public record RowCheck(Selection selection, boolean expectsCell) {
  /** Holds if the selection finds any cell in the row. */
  public static RowCheck finds(Selection selection) {
    return new RowCheck(selection, true);
  }

  /** Holds if this is the column's newest value. */
  public static RowCheck hasValue(String family, Bytes qualifier, Bytes value) {
    return finds(Selection.NEWEST.column(family, qualifier).where(Filter.value(value)));
  }

  /** Holds if the column has no value. */
  public static RowCheck lacks(String family, Bytes qualifier) {
    return finds(Selection.NEWEST.column(family, qualifier)).negate();
  }

  public RowCheck negate() {
    return new RowCheck(selection, !expectsCell);
  }
}
