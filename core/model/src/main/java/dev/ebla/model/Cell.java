package dev.ebla.model;

import java.io.Serializable;

/**
 * One version of one column of a row. The timestamp is in microseconds.
 *
 * @param label what a filter marked the cell with, or empty. It is never stored.
 */
public record Cell(String family, Bytes qualifier, long timestamp, Bytes value, String label)
    implements Serializable {
  public Cell(String family, Bytes qualifier, long timestamp, Bytes value) {
    this(family, qualifier, timestamp, value, "");
  }

  public boolean sameColumn(Cell other) {
    return qualifier.equals(other.qualifier) && family.equals(other.family);
  }
}
