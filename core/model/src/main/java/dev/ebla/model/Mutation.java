package dev.ebla.model;

import java.io.Serializable;

/**
 * One change to a row. A delete removes what exists at that moment: a later write is visible even
 * if its timestamp is older.
 */
public sealed interface Mutation extends Serializable {
  /** As a timestamp: the time at which the server applies the write, or the load commits. */
  long SERVER_TIME = -1;

  /** Writes one version of a column, replacing any version with the same timestamp. */
  record SetCell(String family, Bytes qualifier, long timestamp, Bytes value) implements Mutation {
    public SetCell {
      Limits.check("a qualifier", qualifier.size(), Limits.QUALIFIER_BYTES);
      Limits.check("a value", value.size(), Limits.VALUE_BYTES);
      if (timestamp < SERVER_TIME || timestamp == Long.MAX_VALUE) {
        throw new IllegalArgumentException("timestamp " + timestamp + " is out of range");
      }
    }
  }

  /**
   * Deletes a column's versions with timestamps from {@code from} up to, not including, {@code to}.
   */
  record DeleteCells(String family, Bytes qualifier, long from, long to) implements Mutation {
    public DeleteCells {
      Limits.check("a qualifier", qualifier.size(), Limits.QUALIFIER_BYTES);
      if (from < 0 || to < from) {
        throw new IllegalArgumentException("[" + from + ", " + to + ") is not a time range");
      }
    }
  }

  /** Deletes every column of one family. */
  record DeleteFamily(String family) implements Mutation {}

  /** Deletes the whole row. */
  record DeleteRow() implements Mutation {}
}
