package dev.ebla.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An immutable byte string, ordered by unsigned bytes: a row key, a qualifier or a value. */
public final class Bytes implements Comparable<Bytes>, Serializable {
  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private static final long serialVersionUID = 1;

  private final byte[] array;

  private Bytes(byte[] array) {
    this.array = array;
  }

  public static Bytes utf8(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** Eight big-endian bytes, which is also the form of a counter. */
  public static Bytes ofLong(long value) {
    return new Bytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
  }

  public static Bytes copyOf(byte[] array) {
    return new Bytes(array.clone());
  }

  public static Bytes copyOf(byte[] array, int offset, int length) {
    return length == 0 ? EMPTY : new Bytes(Arrays.copyOfRange(array, offset, offset + length));
  }

  /** Takes the array without copying it. The caller must never change it again. */
  public static Bytes wrap(byte[] array) {
    return new Bytes(array);
  }

  public int size() {
    return array.length;
  }

  public boolean isEmpty() {
    return array.length == 0;
  }

  public byte[] toArray() {
    return array.clone();
  }

  /** The array itself, not a copy. The caller must not change it. */
  public byte[] sharedArray() {
    return array;
  }

  public String toUtf8() {
    return new String(array, UTF_8);
  }

  public long toLong() {
    if (array.length != Long.BYTES) {
      throw new IllegalArgumentException("a long takes 8 bytes, not " + array.length);
    }
    return ByteBuffer.wrap(array).getLong();
  }

  public Bytes concat(Bytes suffix) {
    byte[] joined = Arrays.copyOf(array, array.length + suffix.size());
    System.arraycopy(suffix.array, 0, joined, array.length, suffix.size());
    return new Bytes(joined);
  }

  /** The first byte string that sorts after this one. */
  public Bytes successor() {
    return new Bytes(Arrays.copyOf(array, array.length + 1));
  }

  /** The first byte string after all that start with this one, or null if there is none. */
  public @Nullable Bytes prefixEnd() {
    for (int i = array.length - 1; i >= 0; i--) {
      if (array[i] != (byte) 0xFF) {
        byte[] end = Arrays.copyOf(array, i + 1);
        end[i]++;
        return new Bytes(end);
      }
    }
    return null;
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  /** Printable ASCII as it is; every other byte, and the backslash, as {@code \xNN}. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(array.length);
    for (byte b : array) {
      if (b >= ' ' && b <= '~' && b != '\\') {
        text.append((char) b);
      } else {
        text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return text.toString();
  }
}
