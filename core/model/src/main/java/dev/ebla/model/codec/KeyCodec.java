package dev.ebla.model.codec;

/**
 * The parts of a typed row key, each encoded so that keys sort as their parts do.
 *
 * <pre>
 * fixed width   big-endian two's complement with the sign bit flipped
 * byte string   the bytes, with 00 written as 00 FF, then 00 01
 * </pre>
 *
 * No part is a prefix of another, so a key's leading parts are a row prefix.
 */
public final class KeyCodec {
  private static final int ESCAPED_ZERO = 0xFF;
  private static final int TERMINATOR = 0x01;

  private KeyCodec() {}

  public static void writeFixed(ByteWriter out, long value, int width) {
    out.writeFixed(value ^ (1L << (Byte.SIZE * width - 1)), width);
  }

  public static long readFixed(ByteReader in, int width) {
    return in.readFixed(width) ^ (-1L << (Byte.SIZE * width - 1));
  }

  public static void writeString(ByteWriter out, byte[] array, int offset, int length) {
    writeStringPrefix(out, array, offset, length);
    out.writeByte(0).writeByte(TERMINATOR);
  }

  /** What the encoding of every byte string that starts with these bytes starts with. */
  public static void writeStringPrefix(ByteWriter out, byte[] array, int offset, int length) {
    int from = offset;
    int end = offset + length;
    for (int i = offset; i < end; i++) {
      if (array[i] == 0) {
        out.writeRaw(array, from, i + 1 - from).writeByte(ESCAPED_ZERO);
        from = i + 1;
      }
    }
    out.writeRaw(array, from, end - from);
  }

  /** Reads one byte string, and appends it unescaped to {@code out}. */
  public static void readString(ByteReader in, ByteWriter out) {
    while (true) {
      int next = in.readByte();
      if (next == 0) {
        int escape = in.readByte();
        if (escape == TERMINATOR) {
          return;
        }
        if (escape != ESCAPED_ZERO) {
          throw new CorruptDataException("a key part has the unknown escape 00 " + escape);
        }
      }
      out.writeByte(next);
    }
  }
}
