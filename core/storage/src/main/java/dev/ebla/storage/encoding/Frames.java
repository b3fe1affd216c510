package dev.ebla.storage.encoding;

import com.github.luben.zstd.Zstd;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.schema.StorageOptions.Codec;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/**
 * The unit of compression and of checksums.
 *
 * <pre>
 * plain       00, payload, CRC32C of what precedes
 * compressed  01 for LZ4 or 02 for zstd, varint payload length, compressed payload, CRC32C
 * </pre>
 */
public final class Frames {
  static final int MAX_PAYLOAD = 1 << 30;

  private static final int PLAIN = 0;
  private static final int LZ4 = 1;
  private static final int ZSTD = 2;
  private static final int ZSTD_LEVEL = 3;
  private static final int SMALLEST_COMPRESSED = 96;

  /** A smaller saving is not worth decompressing for on every read. */
  private static final double WORTHWHILE_RATIO = 0.85;

  private Frames() {}

  /** Appends a frame, and returns whether compression paid and so was used. */
  public static boolean write(ByteWriter out, ByteWriter payload, Codec codec) {
    int start = out.size();
    boolean compressed = codec != Codec.NONE && payload.size() >= SMALLEST_COMPRESSED;
    if (compressed) {
      compress(out, payload, codec);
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
    int codec = in.readByte();
    if (codec == PLAIN) {
      return in;
    }
    byte[] payload = new byte[in.readVarint(MAX_PAYLOAD)];
    long produced =
        switch (codec) {
          case LZ4 ->
              LZ4Factory.fastestInstance()
                  .safeDecompressor()
                  .decompress(array, in.position(), in.remaining(), payload, 0);
          case ZSTD ->
              Zstd.decompressByteArray(
                  payload, 0, payload.length, array, in.position(), in.remaining());
          default -> throw new CorruptDataException("no codec has the code " + codec);
        };
    if (produced != payload.length) {
      throw new CorruptDataException("a frame does not decompress to its stated length");
    }
    return new ByteReader(payload);
  }

  private static void compress(ByteWriter out, ByteWriter payload, Codec codec) {
    int size = payload.size();
    out.writeByte(codec == Codec.LZ4 ? LZ4 : ZSTD).writeVarint(size);
    int at = out.size();
    long written;
    if (codec == Codec.LZ4) {
      LZ4Compressor lz4 = LZ4Factory.fastestInstance().fastCompressor();
      out.extend(lz4.maxCompressedLength(size));
      written = lz4.compress(payload.array(), 0, size, out.array(), at, out.size() - at);
    } else {
      out.extend((int) Zstd.compressBound(size));
      written =
          Zstd.compressByteArray(
              out.array(), at, out.size() - at, payload.array(), 0, size, ZSTD_LEVEL);
    }
    out.truncate(at + (int) written);
  }

  private static int checksum(byte[] array, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(array, offset, length);
    return (int) crc.getValue();
  }
}
