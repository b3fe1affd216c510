package dev.ebla.storage.sstable;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;

/** A stretch of a file. */
record Extent(long offset, int length) {
  static final Extent NONE = new Extent(0, 0);

  long end() {
    return offset + length;
  }

  void writeTo(ByteWriter out) {
    out.writeVarint(length);
    if (length > 0) {
      out.writeVarint(offset);
    }
  }

  static Extent readFrom(ByteReader in) {
    int length = in.readInt();
    return length == 0 ? NONE : new Extent(in.readVarint(), length);
  }
}
