package dev.ebla.storage.encoding;

import com.github.luben.zstd.Zstd;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.schema.StorageOptions.Codec;
import java.util.List;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/** The general codecs. Each writes a varint of the original length, then its own output. */
final class Compression {
  /** A codec's stored code is its position here. */
  static final List<Codec> BY_CODE = List.of(Codec.NONE, Codec.LZ4, Codec.ZSTD, Codec.TWO_PASS);

  private static final int ZSTD_LEVEL = 3;

  private Compression() {}

  static void compress(ByteWriter out, ByteWriter payload, Codec codec) {
    int size = payload.size();
    int at = out.writeVarint(size).size();
    switch (codec) {
      case NONE -> throw new IllegalArgumentException("nothing compresses with " + codec);
      case LZ4 -> {
        LZ4Compressor lz4 = LZ4Factory.fastestInstance().fastCompressor();
        out.extend(lz4.maxCompressedLength(size));
        out.truncate(at + lz4.compress(payload.array(), 0, size, out.array(), at, out.size() - at));
      }
      case ZSTD -> {
        out.extend((int) Zstd.compressBound(size));
        long written =
            Zstd.compressByteArray(
                out.array(), at, out.size() - at, payload.array(), 0, size, ZSTD_LEVEL);
        out.truncate(at + (int) written);
      }
      case TWO_PASS -> compress(out, LongMatches.encode(payload.array(), size), Codec.LZ4);
    }
  }

  /** Reads to the end of {@code in}. */
  static ByteReader decompress(ByteReader in, Codec codec) {
    if (codec == Codec.NONE) {
      return in;
    }
    byte[] payload = new byte[in.readVarint(Frames.MAX_PAYLOAD)];
    long produced;
    if (codec == Codec.TWO_PASS) {
      produced = LongMatches.decode(decompress(in, Codec.LZ4), payload);
    } else if (codec == Codec.LZ4) {
      produced =
          LZ4Factory.fastestInstance()
              .safeDecompressor()
              .decompress(in.array(), in.position(), in.remaining(), payload, 0);
    } else {
      produced =
          Zstd.decompressByteArray(
              payload, 0, payload.length, in.array(), in.position(), in.remaining());
    }
    if (produced != payload.length) {
      throw new CorruptDataException("a frame does not decompress to its stated length");
    }
    return new ByteReader(payload);
  }
}
