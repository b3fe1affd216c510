package dev.ebla.storage.manifest;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A table, or some of its tablets, at one moment. The byte layout is in docs/architecture.md.
 *
 * @param nowMicros the time at which readers apply the families' rules
 * @param tablets in key order
 */
public record Manifest(TableDescriptor table, long nowMicros, List<Tablet> tablets) {
  private static final int VERSION = 1;

  /** One tablet, and the host that served it, which is likely to hold its blocks. */
  public record Tablet(RowRange range, String host, SliceStack stack) implements Serializable {}

  public Manifest {
    tablets = List.copyOf(tablets);
  }

  /** The manifest that is {@code inline} or, if that is empty, in {@code file}. */
  public static Manifest read(Bytes inline, FileSystem fs, Path file) throws IOException {
    return inline.isEmpty() ? read(fs, file) : decode(inline.sharedArray(), file.getName());
  }

  /** Throws an {@link IOException} that names the file if it is missing or damaged. */
  public static Manifest read(FileSystem fs, Path file) throws IOException {
    try (InputStream in = fs.open(file)) {
      return decode(in.readAllBytes(), file.toString());
    }
  }

  private static Manifest decode(byte[] bytes, String file) throws IOException {
    int length = bytes.length - Integer.BYTES;
    if (length < 0 || ByteReader.fixedAt(bytes, length, Integer.BYTES) != checksum(bytes, length)) {
      throw new IOException("manifest " + file + " is damaged: its checksum does not match");
    }
    try {
      ByteReader in = new ByteReader(bytes, 0, length);
      in.expectVersion("it", VERSION);
      return new Manifest(
          SchemaCodec.decode(in.readBytes().sharedArray()),
          in.readVarint(),
          in.readList(() -> new Tablet(in.readRange(), in.readString(), SliceStack.readFrom(in))));
    } catch (CorruptDataException e) {
      throw new IOException("cannot read manifest " + file + ": " + e.getMessage(), e);
    }
  }

  /** Writes and syncs the file, in place of any that has its name. */
  public void write(FileSystem fs, Path file) throws IOException {
    try (FSDataOutputStream stream = fs.create(file)) {
      stream.write(encode().sharedArray());
      stream.hsync();
    }
  }

  public Bytes encode() {
    ByteWriter out = new ByteWriter().writeByte(VERSION);
    out.writeBytes(Bytes.wrap(SchemaCodec.encode(table))).writeVarint(nowMicros);
    out.writeVarint(tablets.size());
    for (Tablet tablet : tablets) {
      tablet.stack().writeTo(out.writeRange(tablet.range()).writeString(tablet.host()));
    }
    return out.writeFixed(checksum(out.array(), out.size()), Integer.BYTES).toBytes();
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
