package dev.ebla.model.codec;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array with the primitives of docs/formats.md. {@link ByteReader} reads them back. */
public final class ByteWriter {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

  private byte[] array;
  private int size;

  public ByteWriter() {
    this(64);
  }

  public ByteWriter(int capacity) {
    array = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** The array behind this writer, which a later write may replace. */
  public byte[] array() {
    return array;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }

  public Bytes toBytes() {
    return Bytes.wrap(toArray());
  }

  /** Appends {@code count} bytes for the caller to fill in {@link #array}; returns their offset. */
  public int extend(int count) {
    if (count > array.length - size) {
      long wanted = Math.max(Math.addExact(size, count), 2L * array.length);
      array = Arrays.copyOf(array, (int) Math.min(wanted, MAX_ARRAY));
    }
    size += count;
    return size - count;
  }

  public ByteWriter writeByte(int value) {
    int at = extend(1);
    array[at] = (byte) value;
    return this;
  }

  public ByteWriter writeBoolean(boolean value) {
    return writeByte(value ? 1 : 0);
  }

  /** The low {@code width} bytes, from 1 to 8, big-endian. */
  public ByteWriter writeFixed(long value, int width) {
    int at = extend(Long.BYTES);
    LONGS.set(array, at, value << (Long.SIZE - Byte.SIZE * width));
    size = at + width;
    return this;
  }

  /** Unsigned LEB128. */
  public ByteWriter writeVarint(long value) {
    int at = extend(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      array[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    array[at++] = (byte) rest;
    size = at;
    return this;
  }

  /** A zigzag varint, short for values near zero. */
  public ByteWriter writeSigned(long value) {
    return writeVarint((value << 1) ^ (value >> 63));
  }

  public ByteWriter writeRaw(byte[] source, int offset, int length) {
    int at = extend(length);
    System.arraycopy(source, offset, array, at, length);
    return this;
  }

  /** A varint length, then the bytes. */
  public ByteWriter writeBytes(Bytes bytes) {
    return writeVarint(bytes.size()).writeRaw(bytes.sharedArray(), 0, bytes.size());
  }

  public ByteWriter writeString(String text) {
    return writeBytes(Bytes.utf8(text));
  }

  public ByteWriter writeRows(RowSet rows) {
    writeVarint(rows.ranges().size());
    rows.ranges().forEach(this::writeRange);
    return this;
  }

  public ByteWriter writeRange(RowRange range) {
    Bytes end = range.end();
    writeBytes(range.start()).writeBoolean(end != null);
    return end == null ? this : writeBytes(end);
  }
}
