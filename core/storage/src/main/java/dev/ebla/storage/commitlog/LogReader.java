package dev.ebla.storage.commitlog;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.storage.entry.RowEdit;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment of a fenced log. The log's last frame may be torn: cut short, or with zeros from
 * some point on, where the file grew but its data never reached the disk. That frame was never
 * acknowledged, and is skipped. Anything else that is wrong is a {@link DamagedLogException}.
 */
final class LogReader {
  private static final int SECTOR_BYTES = 512;

  private final Path file;
  private final InputStream in;
  private long position;

  interface Sink {
    void accept(LogRecord record) throws IOException;
  }

  private LogReader(Path file, InputStream in) {
    this.file = file;
    this.in = in;
  }

  /** Passes on a segment's records in order. What its file holds beyond them is not read. */
  static void read(FileSystem fs, LogSegment segment, Sink records) throws IOException {
    try (InputStream in = new BufferedInputStream(fs.open(segment.file()), 1 << 16)) {
      long next = new LogReader(segment.file(), in).read(segment, records);
      if (!segment.isLast() && next != segment.until()) {
        throw new DamagedLogException(
            segment.file(),
            "ends at record %d, but the next file starts at %d"
                .formatted(next - 1, segment.until()));
      }
    }
  }

  /** Returns the sequence number that follows the last frame read. */
  private long read(LogSegment segment, Sink records) throws IOException {
    long sequence = segment.first();
    try {
      while (sequence < segment.until()) {
        ByteReader frame = nextFrame(sequence);
        if (frame == null) {
          break;
        }
        while (frame.remaining() > 0) {
          records.accept(
              new LogRecord(
                  sequence++, frame.readVarint(), frame.readVarint(), RowEdit.readFrom(frame)));
        }
      }
    } catch (CorruptDataException e) {
      throw new DamagedLogException(file, "cannot be read: " + e.getMessage());
    }
    return sequence;
  }

  /** The payload of the next frame, or null if the file ends or is torn here. */
  private @Nullable ByteReader nextFrame(long sequence) throws IOException {
    ByteReader header = readChecked(LogFormat.HEADER_BYTES - LogFormat.CRC_BYTES);
    if (header == null) {
      return null;
    }
    header.expectVersion("it", LogFormat.VERSION);
    long found = header.readFixed(Long.BYTES);
    if (found != sequence) {
      throw new DamagedLogException(file, "has record " + found + " in place of " + sequence);
    }
    return readChecked((int) header.readFixed(Integer.BYTES));
  }

  private @Nullable ByteReader readChecked(int length) throws IOException {
    byte[] part = in.readNBytes(length + LogFormat.CRC_BYTES);
    if (part.length < length + LogFormat.CRC_BYTES) {
      return null;
    }
    if (LogFormat.isIntact(part)) {
      position += part.length;
      return new ByteReader(part, 0, length);
    }
    if (checksumIsUnwritten(part, length) && restIsZeros()) {
      return null;
    }
    throw new DamagedLogException(file, "is damaged: a checksum fails after byte " + position);
  }

  /** Whether the checksum is zeros, from its start or from a disk sector that starts within it. */
  private boolean checksumIsUnwritten(byte[] part, int length) {
    int toSector = Math.floorMod(-(position + length), SECTOR_BYTES);
    int written = toSector < LogFormat.CRC_BYTES ? toSector : 0;
    return ByteReader.fixedAt(part, length + written, LogFormat.CRC_BYTES - written) == 0;
  }

  private boolean restIsZeros() throws IOException {
    int next = in.read();
    while (next == 0) {
      next = in.read();
    }
    return next < 0;
  }
}
