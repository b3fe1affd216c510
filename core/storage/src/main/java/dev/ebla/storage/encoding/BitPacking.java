package dev.ebla.storage.encoding;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Unsigned integers of one width, least significant bit first, padded to a whole byte. A width is
 * at most 56, or else 64, so that one unaligned load always holds a whole value.
 */
final class BitPacking {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int WIDEST_UNALIGNED = 56;

  private BitPacking() {}

  static int widthOf(long unsigned) {
    int width = Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    return width > WIDEST_UNALIGNED ? Long.SIZE : width;
  }

  static void pack(ByteWriter out, long[] values, int count, int width) {
    if (width == 0) {
      return;
    }
    int at = out.extend(bytesOf(count, width) + Long.BYTES);
    byte[] array = out.array();
    long word = 0;
    int used = 0;
    for (int i = 0; i < count; i++) {
      word |= values[i] << used;
      used += width;
      if (used >= Long.SIZE) {
        WORDS.set(array, at, word);
        at += Long.BYTES;
        used -= Long.SIZE;
        word = used == 0 ? 0 : values[i] >>> (width - used);
      }
    }
    WORDS.set(array, at, word);
    out.truncate(out.size() - Long.BYTES);
  }

  /** Stores {@code low + step * bits} for each value. */
  static void unpack(ByteReader in, int width, long low, long step, long[] into, int from, int to) {
    if (width == 0) {
      Arrays.fill(into, from, to, low);
      return;
    }
    if (width > WIDEST_UNALIGNED && width != Long.SIZE) {
      throw new CorruptDataException(width + " is not a width of packed integers");
    }
    int bytes = bytesOf(to - from, width);
    int at = in.skip(bytes);
    byte[] array = in.array();
    if (at + bytes + Long.BYTES > array.length) {
      array = Arrays.copyOfRange(array, at, at + bytes + Long.BYTES);
      at = 0;
    }
    long mask = -1L >>> (Long.SIZE - width);
    int bit = 0;
    for (int i = from; i < to; i++) {
      long word = (long) WORDS.get(array, at + (bit >>> 3));
      into[i] = low + step * ((word >>> (bit & 7)) & mask);
      bit += width;
    }
  }

  private static int bytesOf(int count, int width) {
    return (count * width + 7) / Byte.SIZE;
  }
}
