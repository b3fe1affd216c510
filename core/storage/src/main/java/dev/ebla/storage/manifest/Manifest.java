package dev.ebla.storage.manifest;

import com.google.common.collect.Lists;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.Collections;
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
  public static final String NAMED_FOLDER = "snapshots";

  private static final int VERSION = 1;

  /** One tablet, and the host that served it, which is likely to hold its blocks. */
  public record Tablet(RowRange range, String host, SliceStack stack) implements Serializable {}

  public Manifest {
    tablets = List.copyOf(tablets);
  }

  /** The slices of all tablets within {@code range}, as one stack. */
  public SliceStack stackOf(RowRange range) {
    // The search never finds an equal, and so ends at the first tablet that reaches the range.
    List<Boolean> reaches = Lists.transform(tablets, t -> !t.range().endsAtOrBefore(range.start()));
    int first =
        -Collections.binarySearch(reaches, true, (one, key) -> one.equals(key) ? 1 : -1) - 1;
    return new SliceStack(
        tablets.subList(first, tablets.size()).stream()
            .takeWhile(tablet -> !range.endsAtOrBefore(tablet.range().start()))
            .flatMap(tablet -> tablet.stack().clip(range).slices().stream())
            .toList());
  }

  /** Whether the tablets hold each of {@code rows} once. */
  public boolean tiles(RowSet rows) {
    List<RowRange> ranges = tablets.stream().map(Tablet::range).toList();
    boolean sound = rows.intersect(new RowSet(ranges)).equals(rows);
    for (int i = 1; i < ranges.size(); i++) {
      sound &= ranges.get(i - 1).endsAtOrBefore(ranges.get(i).start());
    }
    return sound;
  }

  /** Where a named snapshot's manifest is found without the cluster, relative to the root. */
  public static String fileOf(String snapshot) {
    Names.check("snapshot", snapshot);
    return NAMED_FOLDER + "/" + snapshot + ".manifest";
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
