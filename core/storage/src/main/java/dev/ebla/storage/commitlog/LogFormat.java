package dev.ebla.storage.commitlog;

import com.google.common.primitives.Ints;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A log is a folder of files, each named for the sequence number of its first record. A file is a
 * run of frames, one for each sync, so a crash can harm only the last frame of the last file. A
 * file whose writer was displaced ends with a frame, or part of one, that the next file repeats.
 *
 * <pre>
 * frame   version (1)  first sequence (8)  payload length (4)  CRC32C of those 13 bytes (4)
 *         payload  CRC32C of the payload (4)
 * record  table id (varint)  clock (varint)  RowEdit
 * </pre>
 *
 * The header has its own checksum, or a damaged length would pass for a frame cut short.
 *
 * <p>An empty file {@code <n>.retired} says that records up to n were deleted on purpose, which
 * tells a log that has been trimmed from one that has lost its first file.
 */
final class LogFormat {
  static final int VERSION = 1;
  static final int CRC_BYTES = 4;
  static final int HEADER_BYTES = 1 + Long.BYTES + Integer.BYTES + CRC_BYTES;

  static final String RECORDS = ".log";
  static final String RETIRED = ".retired";

  private LogFormat() {}

  /** Two files may start with the same record, so {@code serial} counts the log's files. */
  static Path records(Path folder, long first, long serial) {
    return new Path(folder, String.format(Locale.ROOT, "%019d-%019d%s", first, serial, RECORDS));
  }

  static Path retiredMark(Path folder, long last) {
    return new Path(folder, String.format(Locale.ROOT, "%019d%s", last, RETIRED));
  }

  static long sequenceOf(Path file) {
    return Long.parseLong(file.getName().replaceFirst("[-.].*", ""));
  }

  /** Oldest first. */
  static List<Path> files(FileSystem fs, Path folder, String kind) throws IOException {
    return Stream.of(fs.listStatus(folder))
        .map(FileStatus::getPath)
        .filter(file -> file.getName().matches("\\d{19}(-\\d{19})?" + Pattern.quote(kind)))
        .sorted()
        .toList();
  }

  static void writeFrame(FSDataOutputStream file, long firstSequence, ByteWriter payload)
      throws IOException {
    ByteWriter header = new ByteWriter().writeByte(VERSION);
    header.writeFixed(firstSequence, Long.BYTES).writeFixed(payload.size(), Integer.BYTES);
    writeChecked(file, header);
    writeChecked(file, payload);
  }

  /** Whether the last four bytes are the checksum of the rest. */
  static boolean isIntact(byte[] part) {
    int length = part.length - CRC_BYTES;
    return ByteReader.fixedAt(part, length, CRC_BYTES) == checksum(part, length);
  }

  private static void writeChecked(FSDataOutputStream file, ByteWriter part) throws IOException {
    file.write(part.array(), 0, part.size());
    file.write(Ints.toByteArray(checksum(part.array(), part.size())));
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
