package dev.ebla.batch.query;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.schema.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value as bytes that sort as SQL compares it: a byte string as it is, and any other as its key
 * bits in eight bytes. A {@link RowSet} of these is then a set of values of any type.
 */
public final class Sortable {
  private Sortable() {}

  /** Of a value as a cell holds it. */
  public static Bytes of(ColumnType type, Bytes cell) {
    return type.width() == 0
        ? cell
        : ofKeyBits(type.toKeyBits(ByteReader.fixedAt(cell.sharedArray(), 0, type.width())));
  }

  /** The values that are not in the set. */
  public static RowSet complement(RowSet values) {
    List<RowRange> gaps = new ArrayList<>();
    Bytes start = Bytes.EMPTY;
    for (RowRange range : values.ranges()) {
      gaps.add(new RowRange(start, range.start()));
      start = range.end();
      if (start == null) {
        return new RowSet(gaps);
      }
    }
    gaps.add(RowRange.from(start));
    return new RowSet(gaps);
  }

  static Bytes ofKeyBits(long keyBits) {
    return Bytes.ofLong(keyBits ^ Long.MIN_VALUE);
  }

  /** The key bits in a fixed-width value's bound, which is the value or else just past it. */
  static long keyBitsOf(Bytes bound) {
    return ByteReader.fixedAt(bound.sharedArray(), 0, Long.BYTES) ^ Long.MIN_VALUE;
  }

  static boolean isJustPast(Bytes bound) {
    return bound.size() > Long.BYTES;
  }

  static boolean overlaps(RowSet set, RowRange range) {
    RowRange next = firstEndingAfter(set, range.start().sharedArray(), 0, range.start().size());
    return next != null && next.overlaps(range);
  }

  static boolean contains(RowSet set, byte[] array, int from, int to) {
    RowRange next = firstEndingAfter(set, array, from, to);
    return next != null && compare(next.start(), array, from, to) <= 0;
  }

  private static @Nullable RowRange firstEndingAfter(RowSet set, byte[] array, int from, int to) {
    List<RowRange> ranges = set.ranges();
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      Bytes end = ranges.get(middle).end();
      if (end != null && compare(end, array, from, to) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < ranges.size() ? ranges.get(low) : null;
  }

  private static int compare(Bytes bound, byte[] array, int from, int to) {
    return Arrays.compareUnsigned(bound.sharedArray(), 0, bound.size(), array, from, to);
  }
}
