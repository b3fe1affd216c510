package dev.ebla.model.codec;

import dev.ebla.model.Bytes;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that are neither bits nor plain bytes.
 *
 * <pre>
 * wide decimal   the unscaled integer in 16 bytes, with the sign bit flipped
 * nanoseconds    seconds since 1970 in 8 bytes, with the sign bit flipped; nanoseconds in 4
 * nested         items to the end of the value: 00 for a null, or a varint length + 1 and the bytes
 * </pre>
 *
 * The first two sort as their bytes do.
 */
public final class ValueCodec {
  /** As an item's length. */
  public static final int NULL = -1;

  private static final int DECIMAL_BYTES = 16;
  private static final int NANOS_BYTES = 12;

  private ValueCodec() {}

  public static void writeDecimal(ByteWriter out, BigInteger unscaled) {
    KeyCodec.writeFixed(out, unscaled.shiftRight(Long.SIZE).longValueExact(), Long.BYTES);
    out.writeFixed(unscaled.longValue(), Long.BYTES);
  }

  public static BigInteger readDecimal(byte[] array, int offset, int length) {
    checkLength(length, DECIMAL_BYTES);
    byte[] bytes = Arrays.copyOfRange(array, offset, offset + length);
    bytes[0] ^= Byte.MIN_VALUE;
    return new BigInteger(bytes);
  }

  public static void writeNanos(ByteWriter out, Instant time) {
    KeyCodec.writeFixed(out, time.getEpochSecond(), Long.BYTES);
    out.writeFixed(time.getNano(), Integer.BYTES);
  }

  public static Instant readNanos(byte[] array, int offset, int length) {
    checkLength(length, NANOS_BYTES);
    ByteReader in = new ByteReader(array, offset, length);
    return Instant.ofEpochSecond(KeyCodec.readFixed(in, Long.BYTES))
        .with(ChronoField.NANO_OF_SECOND, in.readFixed(Integer.BYTES));
  }

  /** Starts an item, whose bytes the caller then writes. */
  public static ByteWriter startItem(ByteWriter out, int length) {
    return out.writeVarint(length + 1L);
  }

  /** The length of the item that follows, or {@link #NULL}. */
  public static int readItemLength(ByteReader in) {
    return in.readVarint(in.remaining()) - 1;
  }

  /** A nested value's items, each as a cell of its type would hold it. */
  public static List<@Nullable Bytes> split(Bytes nested) {
    ByteReader in = new ByteReader(nested.sharedArray());
    List<@Nullable Bytes> items = new ArrayList<>();
    while (in.remaining() > 0) {
      int length = readItemLength(in);
      items.add(length == NULL ? null : Bytes.copyOf(in.array(), in.skip(length), length));
    }
    return items;
  }

  public static void writeItem(ByteWriter out, @Nullable Bytes item) {
    if (item == null) {
      startItem(out, NULL);
    } else {
      startItem(out, item.size()).writeRaw(item.sharedArray(), 0, item.size());
    }
  }

  /** Throws {@link CorruptDataException} if the two differ. */
  public static void checkLength(int length, int expected) {
    if (length != expected) {
      throw new CorruptDataException("it takes " + expected + " bytes, not " + length);
    }
  }
}
