package dev.ebla.storage.entry;

import dev.ebla.model.Bytes;

/**
 * A cell or a tombstone within one row of one layer. A tombstone masks older layers only: what it
 * deleted in its own layer is gone already.
 *
 * <p>Entries sort by family, qualifier and kind, then newest first, so that every tombstone comes
 * before the cells that it masks.
 *
 * @param timestamp a cell's timestamp, or the start of the time range that is deleted
 * @param until the end, exclusive, of the time range that is deleted
 */
public record Entry(int family, Bytes qualifier, Kind kind, long timestamp, long until, Bytes value)
    implements Comparable<Entry> {

  /** The family of what concerns a whole row, which every locality group stores. */
  public static final int ROW_FAMILY = 0;

  /** As a timestamp: the one that a load gives to its slices when it commits. */
  public static final long UNSTAMPED = Long.MAX_VALUE;

  /** One zero byte, which packs to nothing as an integer. */
  private static final Bytes MARKER_VALUE = Bytes.wrap(new byte[1]);

  /** Stored by code, which is also the order within a column. */
  public enum Kind {
    DELETE_FAMILY(0),
    DELETE_CELLS(1),
    PUT(2);

    private final int code;

    Kind(int code) {
      this.code = code;
    }

    public int code() {
      return code;
    }

    public static Kind of(long code) {
      if (code < 0 || code > PUT.code) {
        throw new IllegalArgumentException("no kind of entry has the code " + code);
      }
      return code == PUT.code ? PUT : code == DELETE_CELLS.code ? DELETE_CELLS : DELETE_FAMILY;
    }
  }

  public static Entry put(int family, Bytes qualifier, long timestamp, Bytes value) {
    return new Entry(family, qualifier, Kind.PUT, timestamp, 0, value);
  }

  /** The cell that makes a row of a typed table exist. */
  public static Entry rowMarker(long timestamp) {
    return put(ROW_FAMILY, Bytes.EMPTY, timestamp, MARKER_VALUE);
  }

  public static Entry deleteCells(int family, Bytes qualifier, long from, long until) {
    return new Entry(family, qualifier, Kind.DELETE_CELLS, from, until, Bytes.EMPTY);
  }

  public static Entry deleteColumn(int family, Bytes qualifier) {
    return deleteCells(family, qualifier, 0, Long.MAX_VALUE);
  }

  public static Entry deleteFamily(int family) {
    return new Entry(family, Bytes.EMPTY, Kind.DELETE_FAMILY, 0, 0, Bytes.EMPTY);
  }

  public static Entry deleteRow() {
    return deleteFamily(ROW_FAMILY);
  }

  public boolean isPut() {
    return kind == Kind.PUT;
  }

  public boolean deletesRow() {
    return kind == Kind.DELETE_FAMILY && family == ROW_FAMILY;
  }

  public boolean deletesColumn() {
    return kind == Kind.DELETE_CELLS && timestamp == 0 && until == Long.MAX_VALUE;
  }

  public boolean sameColumn(Entry other) {
    return family == other.family && qualifier.equals(other.qualifier);
  }

  /** Whether this tombstone deletes an older entry, or makes it redundant. */
  public boolean masks(Entry older) {
    return switch (kind) {
      case DELETE_FAMILY -> family == ROW_FAMILY || family == older.family;
      case DELETE_CELLS -> sameColumn(older) && masksInColumn(older);
      case PUT -> false;
    };
  }

  private boolean masksInColumn(Entry older) {
    return switch (older.kind) {
      case DELETE_FAMILY -> false;
      case DELETE_CELLS -> timestamp <= older.timestamp && older.until <= until;
      case PUT -> timestamp <= older.timestamp && (older.timestamp < until || until == UNSTAMPED);
    };
  }

  /** A bound that sorts after every entry of this one's column, and before later columns. */
  public Entry columnEnd() {
    return put(family, qualifier, -1, Bytes.EMPTY);
  }

  public Entry withTimestamp(long newTimestamp) {
    return new Entry(family, qualifier, kind, newTimestamp, until, value);
  }

  @Override
  public int compareTo(Entry other) {
    int order = Integer.compare(family, other.family);
    order = order != 0 ? order : qualifier.compareTo(other.qualifier);
    order = order != 0 ? order : Integer.compare(kind.code, other.kind.code);
    order = order != 0 ? order : Long.compare(other.timestamp, timestamp);
    return order != 0 ? order : Long.compare(other.until, until);
  }
}
