package dev.ebla.storage.encoding;

import com.google.common.math.LongMath;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import java.util.Arrays;

/**
 * A run of 64-bit integers whose count the reader knows. Arithmetic wraps.
 *
 * <pre>
 * constant  00, signed value
 * packed    01, signed base, varint step, then for each group of 128 values:
 *           varint low, byte width, the values' bits;  value = base + step * (low + bits)
 * deltas    02, signed first value, then the differences as constant or packed
 * </pre>
 *
 * Groups keep an outlier, such as the jump where a sorted column starts again, from widening all.
 */
public final class Ints {
  private static final int CONSTANT = 0;
  private static final int PACKED = 1;
  private static final int DELTAS = 2;
  private static final int GROUP = 128;

  /** Most stripes hold a run of zeros: their timestamps, relative to the row's. */
  private static final long[] ZEROS = new long[4096];

  private Ints() {}

  public static void write(ByteWriter out, long[] values, int count) {
    if (count > 2 && mostlyRises(values, count)) {
      long[] deltas = new long[count - 1];
      for (int i = 1; i < count; i++) {
        deltas[i - 1] = values[i] - values[i - 1];
      }
      if (packedBits(deltas, count - 1) + Long.SIZE < packedBits(values, count)) {
        out.writeByte(DELTAS).writeSigned(values[0]);
        writeFlat(out, deltas, count - 1);
        return;
      }
    }
    writeFlat(out, values, count);
  }

  /** At least {@code count} values, which the caller must not change. */
  public static long[] read(ByteReader in, int count) {
    int mode = in.readByte();
    if (mode == CONSTANT) {
      long value = in.readSigned();
      if (value == 0 && count <= ZEROS.length) {
        return ZEROS;
      }
      long[] values = new long[count];
      Arrays.fill(values, value);
      return values;
    }
    long[] values = new long[count];
    if (mode == DELTAS && count > 0) {
      values[0] = in.readSigned();
      readFlat(in, in.readByte(), values, 1);
      for (int i = 1; i < count; i++) {
        values[i] += values[i - 1];
      }
    } else {
      readFlat(in, mode, values, 0);
    }
    return values;
  }

  /** Consumes the next run if it is the constant {@code value}, a small positive number. */
  public static boolean skipConstant(ByteReader in, int value) {
    byte[] array = in.array();
    int at = in.position();
    boolean found = in.remaining() >= 2 && array[at] == CONSTANT && array[at + 1] == value * 2;
    if (found) {
      in.skip(2);
    }
    return found;
  }

  /** The heap that an array from {@link #read} takes. */
  @SuppressWarnings({"ArrayEquals", "ReferenceEquality"})
  public static long heapBytes(long[] values) {
    return values == ZEROS ? 0 : (long) Long.BYTES * values.length;
  }

  private static void writeFlat(ByteWriter out, long[] values, int count) {
    long base = count == 0 ? 0 : min(values, 0, count);
    long range = count == 0 ? 0 : max(values, 0, count) - base;
    if (range == 0) {
      out.writeByte(CONSTANT).writeSigned(base);
      return;
    }
    long step = range < 0 ? 1 : range;
    for (int i = 0; i < count && step > 1; i++) {
      if ((values[i] - base) % step != 0) {
        step = LongMath.gcd(step, values[i] - base);
      }
    }
    out.writeByte(PACKED).writeSigned(base).writeVarint(step);
    long[] group = new long[GROUP];
    for (int from = 0; from < count; from += GROUP) {
      int size = Math.min(GROUP, count - from);
      long low = min(values, from, from + size);
      long all = 0;
      for (int i = 0; i < size; i++) {
        group[i] = step == 1 ? values[from + i] - low : (values[from + i] - low) / step;
        all |= group[i];
      }
      int width = BitPacking.widthOf(all);
      out.writeVarint(step == 1 ? low - base : (low - base) / step).writeByte(width);
      BitPacking.pack(out, group, size, width);
    }
  }

  private static void readFlat(ByteReader in, int mode, long[] values, int start) {
    if (mode == CONSTANT) {
      Arrays.fill(values, start, values.length, in.readSigned());
      return;
    }
    if (mode != PACKED) {
      throw new CorruptDataException("no integer encoding has the code " + mode);
    }
    long base = in.readSigned();
    long step = in.readVarint();
    for (int from = start; from < values.length; from += GROUP) {
      int to = Math.min(from + GROUP, values.length);
      long low = base + step * in.readVarint();
      BitPacking.unpack(in, in.readByte(), low, step, values, from, to);
    }
  }

  private static boolean mostlyRises(long[] values, int count) {
    int rises = 0;
    int falls = 0;
    for (int i = 1; i < Math.min(count, GROUP); i++) {
      rises += values[i] > values[i - 1] ? 1 : 0;
      falls += values[i] < values[i - 1] ? 1 : 0;
    }
    return rises > 4 * falls;
  }

  private static long packedBits(long[] values, int count) {
    long bits = 0;
    for (int from = 0; from < count; from += GROUP) {
      int to = Math.min(from + GROUP, count);
      bits +=
          (long) (to - from) * BitPacking.widthOf(max(values, from, to) - min(values, from, to));
    }
    return bits;
  }

  private static long min(long[] values, int from, int to) {
    long min = Long.MAX_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, values[i]);
    }
    return min;
  }

  private static long max(long[] values, int from, int to) {
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      max = Math.max(max, values[i]);
    }
    return max;
  }

  /** The name of the encoding of the integers that follow. */
  static String nameOf(ByteReader in) {
    return switch (in.readByte()) {
      case CONSTANT -> "constant";
      case DELTAS -> "deltas";
      default -> "packed";
    };
  }
}
