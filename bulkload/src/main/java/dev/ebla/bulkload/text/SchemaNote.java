package dev.ebla.bulkload.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.Origin;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A hidden file beside an exported file of text, with the types that text cannot carry. It holds
 * the export's length and a checksum of its start, so it is not taken for that of another file.
 */
public final class SchemaNote {
  private static final int CHECKED_BYTES = 64 << 10;

  private SchemaNote() {}

  public static void write(InputFile export, Origin origin, Configuration conf) throws IOException {
    try (OutputStream out = export.fileSystem(conf).create(pathFor(export))) {
      out.write((fingerprint(export, conf) + origin.encode() + "\n").getBytes(UTF_8));
    }
  }

  static @Nullable Origin read(InputFile file, Configuration conf) throws IOException {
    String note;
    try (InputStream in = file.fileSystem(conf).open(pathFor(file))) {
      note = new String(in.readAllBytes(), UTF_8);
    } catch (FileNotFoundException e) {
      return null;
    }
    String expected = fingerprint(file, conf);
    return note.startsWith(expected) && note.endsWith("\n")
        ? Origin.decode(note.substring(expected.length()).strip())
        : null;
  }

  private static Path pathFor(InputFile file) {
    return new Path(
        file.path().getParent(), new Path(null, null, "./." + file.path().getName() + ".ebla"));
  }

  private static String fingerprint(InputFile file, Configuration conf) throws IOException {
    try (InputStream in = file.open(conf)) {
      CRC32C checksum = new CRC32C();
      checksum.update(in.readNBytes(CHECKED_BYTES));
      return file.length() + " " + checksum.getValue() + " ";
    }
  }
}
