package dev.ebla.storage.vector;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column of values, addressed by position. Nobody changes its arrays.
 *
 * @param width the bytes of each value if they are integers, which {@code numbers} holds; 0 for
 *     byte strings
 * @param coded whether {@code numbers} holds positions in {@code strings}, a dictionary; if not,
 *     {@code strings} holds the values in order
 * @param nulls which positions have no value; null if all have one
 */
public record Values(
    int width, long[] numbers, Strings strings, boolean coded, boolean @Nullable [] nulls)
    implements Serializable {
  private static final long[] NO_NUMBERS = new long[0];

  public static Values ofNumbers(int width, long[] numbers) {
    return new Values(width, numbers, Strings.EMPTY, false, null);
  }

  public static Values ofStrings(Strings strings) {
    return new Values(0, NO_NUMBERS, strings, false, null);
  }

  public static Values ofCodes(Strings dictionary, long[] codes) {
    return new Values(0, codes, dictionary, true, null);
  }

  public Values withNulls(boolean @Nullable [] newNulls) {
    return new Values(width, numbers, strings, coded, newNulls);
  }

  public boolean isNull(int i) {
    return nulls != null && nulls[i];
  }

  /** Where in {@link #strings} the byte string at {@code i} is. */
  public int stringIndex(int i) {
    return coded ? (int) numbers[i] : i;
  }

  /** The value at {@code i} as a cell holds it. */
  public Bytes bytes(int i) {
    return width == 0
        ? strings.get(stringIndex(i))
        : new ByteWriter(Long.BYTES).writeFixed(numbers[i], width).toBytes();
  }

  /** The values at {@code positions}, with a null for each negative one. Strings are not copied. */
  public Values select(int[] positions) {
    long[] selected = new long[positions.length];
    boolean[] absent = new boolean[positions.length];
    boolean anyAbsent = false;
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] < 0 || isNull(positions[i])) {
        absent[i] = true;
        anyAbsent = true;
      } else {
        selected[i] = width > 0 ? numbers[positions[i]] : stringIndex(positions[i]);
      }
    }
    return new Values(width, selected, strings, width == 0, anyAbsent ? absent : null);
  }
}
