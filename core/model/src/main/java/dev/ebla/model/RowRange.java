package dev.ebla.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The row keys from {@code start}, inclusive, to {@code end}, exclusive. Only a null end means "to
 * the end of the table"; an end at or before the start makes the range empty.
 */
public record RowRange(Bytes start, @Nullable Bytes end) implements Serializable {
  public static final RowRange ALL = new RowRange(Bytes.EMPTY, null);

  public static RowRange row(Bytes key) {
    return new RowRange(key, key.successor());
  }

  public static RowRange prefix(Bytes prefix) {
    return new RowRange(prefix, prefix.prefixEnd());
  }

  public static RowRange from(Bytes start) {
    return new RowRange(start, null);
  }

  public boolean isEmpty() {
    return endsAtOrBefore(start);
  }

  public boolean isSingleRow() {
    return end != null && end.size() == start.size() + 1 && end.equals(start.successor());
  }

  /** Whether {@code key}, and so every later key, lies past this range. */
  public boolean endsAtOrBefore(Bytes key) {
    return end != null && end.compareTo(key) <= 0;
  }

  public boolean contains(Bytes key) {
    return start.compareTo(key) <= 0 && !endsAtOrBefore(key);
  }

  public boolean overlaps(RowRange other) {
    return !intersect(other).isEmpty();
  }

  public RowRange intersect(RowRange other) {
    return new RowRange(
        start.compareTo(other.start) >= 0 ? start : other.start,
        end != null && !other.endsAtOrBefore(end) ? end : other.end);
  }

  @Override
  public String toString() {
    return "[" + start + ", " + (end == null ? "end" : end) + ")";
  }
}
