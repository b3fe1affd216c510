package dev.ebla.model.codec;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads what {@link ByteWriter} wrote. Reading past the end, or a length that the input cannot
 * hold, throws {@link CorruptDataException} before anything is allocated.
 */
public final class ByteReader {
  private final byte[] array;
  private final int end;
  private int position;

  public ByteReader(byte[] array) {
    this(array, 0, array.length);
  }

  public ByteReader(byte[] array, int offset, int length) {
    this.array = array;
    this.position = offset;
    this.end = offset + length;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes over {@code count} bytes and returns their offset in {@link #array}. */
  public int skip(int count) {
    if (count < 0 || count > remaining()) {
      throw new CorruptDataException(count + " bytes are needed, but " + remaining() + " remain");
    }
    position += count;
    return position - count;
  }

  /** One unsigned byte. */
  public int readByte() {
    return array[skip(1)] & 0xFF;
  }

  public boolean readBoolean() {
    return readByte() != 0;
  }

  /** A big-endian integer of 1 to 8 bytes, sign-extended. */
  public long readFixed(int width) {
    return fixedAt(array, skip(width), width);
  }

  /** The sign-extended big-endian integer of {@code width} bytes at {@code offset}. */
  public static long fixedAt(byte[] array, int offset, int width) {
    long value = array[offset];
    for (int i = 1; i < width; i++) {
      value = (value << 8) | (array[offset + i] & 0xFF);
    }
    return value;
  }

  public long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new CorruptDataException("a varint is longer than 10 bytes");
  }

  /** A varint that must lie between 0 and {@code max}. */
  public int readVarint(int max) {
    long value = readVarint();
    if (value < 0 || value > max) {
      throw new CorruptDataException(value + " is outside 0 to " + max);
    }
    return (int) value;
  }

  public int readInt() {
    return readVarint(Integer.MAX_VALUE);
  }

  public long readSigned() {
    long zigzag = readVarint();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** The number of items that follow, each of which takes at least a byte. */
  public int readCount() {
    return readVarint(remaining());
  }

  /** A count, then that many items. */
  public <T> List<T> readList(Supplier<T> item) {
    int count = readCount();
    List<T> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(item.get());
    }
    return items;
  }

  public Bytes readBytes() {
    int length = readInt();
    return Bytes.copyOf(array, skip(length), length);
  }

  public String readString() {
    return readBytes().toUtf8();
  }

  public RowSet readRows() {
    return new RowSet(readList(this::readRange));
  }

  public RowRange readRange() {
    return new RowRange(readBytes(), readBoolean() ? readBytes() : null);
  }

  /** Reads a format's version byte, and refuses one that this release does not know. */
  public void expectVersion(String format, int version) {
    int found = readByte();
    if (found != version) {
      throw new CorruptDataException(
          format + " has format version " + found + ", but this release reads version " + version);
    }
  }
}
