package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.schema.StorageOptions.Codec;
import dev.ebla.storage.encoding.Frames;

/**
 * The last bytes of a file, the same in every version: a plain frame of the version (1 byte) and
 * the index's offset (8) and length (4), then the magic number.
 */
final class Footer {
  static final int BYTES = 25;

  private static final int VERSION = 1;
  private static final Bytes MAGIC = Bytes.utf8("EblaSST");

  private Footer() {}

  static void write(ByteWriter out, Extent index) {
    ByteWriter payload = new ByteWriter().writeByte(VERSION);
    payload.writeFixed(index.offset(), Long.BYTES).writeFixed(index.length(), Integer.BYTES);
    Frames.write(out, payload, Codec.NONE);
    out.writeRaw(MAGIC.sharedArray(), 0, MAGIC.size());
  }

  /** Returns where the index is. */
  static Extent read(byte[] footer) {
    int frame = BYTES - MAGIC.size();
    if (!Bytes.copyOf(footer, frame, MAGIC.size()).equals(MAGIC)) {
      throw new CorruptDataException("it does not end as an SSTable does");
    }
    ByteReader in = Frames.read(footer, 0, frame);
    in.expectVersion("it", VERSION);
    return new Extent(in.readFixed(Long.BYTES), (int) in.readFixed(Integer.BYTES));
  }
}
