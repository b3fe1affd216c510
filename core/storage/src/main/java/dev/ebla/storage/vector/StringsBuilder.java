package dev.ebla.storage.vector;

import dev.ebla.model.codec.ByteWriter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** Collects {@link Strings}. */
public final class StringsBuilder {
  private final ByteWriter data;
  private final IntArrayList offsets;

  public StringsBuilder() {
    this(16, 256);
  }

  public StringsBuilder(int expectedCount, int expectedBytes) {
    data = new ByteWriter(expectedBytes);
    offsets = new IntArrayList(expectedCount + 1);
    offsets.add(0);
  }

  public void add(byte[] array, int offset, int length) {
    data.writeRaw(array, offset, length);
    endString();
  }

  /** Where to write a string in pieces, before {@link #endString}. */
  public ByteWriter pending() {
    return data;
  }

  public void endString() {
    offsets.add(data.size());
  }

  public int count() {
    return offsets.size() - 1;
  }

  public int bytes() {
    return data.size();
  }

  boolean matches(int i, byte[] array, int offset, int length) {
    int[] at = offsets.elements();
    return Arrays.equals(data.array(), at[i], at[i + 1], array, offset, offset + length);
  }

  /** The strings so far, not copied: valid until {@link #clear}. */
  public Strings view() {
    return new Strings(data.array(), offsets.elements(), count());
  }

  void clear() {
    data.truncate(0);
    offsets.size(1);
  }
}
