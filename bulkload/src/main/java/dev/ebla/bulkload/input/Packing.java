package dev.ebla.bulkload.input;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.io.Files;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Compression of a whole file of text, which its extension names. */
public enum Packing {
  NONE,
  GZIP,
  ZSTD;

  private static final int BUFFER_BYTES = 64 << 10;

  public static Packing of(String name) {
    return switch (Files.getFileExtension(name).toLowerCase(Locale.ROOT)) {
      case "gz", "gzip" -> GZIP;
      case "zst", "zstd" -> ZSTD;
      default -> NONE;
    };
  }

  String strip(String name) {
    return this == NONE ? name : name.substring(0, name.lastIndexOf('.'));
  }

  /** The JDK's gzip may stop at a member's end in silence, so this is Commons Compress's. */
  public InputStream unpack(InputStream in) throws IOException {
    return switch (this) {
      case NONE -> in;
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setInputStream(new BufferedInputStream(in, BUFFER_BYTES))
              .setDecompressConcatenated(true)
              .get();
      case ZSTD -> new ZstdInputStream(in);
    };
  }

  public OutputStream pack(OutputStream out) throws IOException {
    return switch (this) {
      case NONE -> out;
      case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
      case ZSTD -> new ZstdOutputStream(out);
    };
  }
}
