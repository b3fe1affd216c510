package dev.ebla.storage.encoding;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.schema.StorageOptions.Codec;
import java.util.zip.CRC32C;

/**
 * The unit of compression and of checksums.
 *
 * <pre>
 * byte codec, the payload as that codec leaves it, CRC32C of what precedes
 * </pre>
 */
public final class Frames {
  static final int MAX_PAYLOAD = 1 << 30;

  private static final int PLAIN = 0;
  private static final int SMALLEST_COMPRESSED = 96;

  /** A smaller saving is not worth decompressing for on every read. */
  private static final double WORTHWHILE_RATIO = 0.85;

  private Frames() {}

  /** Appends a frame, and returns whether compression paid and so was used. */
  public static boolean write(ByteWriter out, ByteWriter payload, Codec codec) {
    int start = out.size();
    boolean compressed = codec != Codec.NONE && payload.size() >= SMALLEST_COMPRESSED;
    if (compressed) {
      Compression.compress(out.writeByte(Compression.BY_CODE.indexOf(codec)), payload, codec);
      compressed = out.size() - start <= payload.size() * WORTHWHILE_RATIO;
    }
    if (!compressed) {
      out.truncate(start);
      out.writeByte(PLAIN).writeRaw(payload.array(), 0, payload.size());
    }
    out.writeFixed(checksum(out.array(), start, out.size() - start), Integer.BYTES);
    return compressed;
  }

  /** Checks a frame and returns its payload, which stays in {@code array} unless compressed. */
  public static ByteReader read(byte[] array, int offset, int length) {
    int covered = length - Integer.BYTES;
    if (covered < 1
        || checksum(array, offset, covered)
            != ByteReader.fixedAt(array, offset + covered, Integer.BYTES)) {
      throw new CorruptDataException("a checksum does not match");
    }
    ByteReader in = new ByteReader(array, offset, covered);
    int code = in.readVarint(Compression.BY_CODE.size() - 1);
    return Compression.decompress(in, Compression.BY_CODE.get(code));
  }

  /** How a frame that has been checked is compressed. */
  public static Codec codecOf(byte[] frame) {
    return Compression.BY_CODE.get(frame[0]);
  }

  private static int checksum(byte[] array, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(array, offset, length);
    return (int) crc.getValue();
  }
}
