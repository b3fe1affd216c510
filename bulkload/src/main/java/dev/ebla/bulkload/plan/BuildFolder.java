package dev.ebla.bulkload.plan;

import dev.ebla.batch.lease.Lease;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.bulkload.input.BadInputException;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputFiles;
import dev.ebla.bulkload.stage.Destination;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.encoding.Frames;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * SSTables that are built with no cluster, to be committed later. The folder is whole once it has
 * its manifest:
 *
 * <pre>
 * a frame of: version, the schema, whether it has raw cells, the names of the written fields,
 *             rows, the split keys, the slices
 * </pre>
 */
public final class BuildFolder implements Destination {
  private static final int VERSION = 1;
  private static final String MANIFEST = "_ebla_build";
  private static final String FILES = "sstables";

  /** What a finished folder holds. */
  public record Built(
      Path folder,
      TableSchema schema,
      boolean cells,
      List<String> fields,
      long rows,
      List<Bytes> splits,
      SliceStack stack) {}

  private final FileSystem fs;
  private final Path folder;
  private final TableDescriptor table;
  private final Shape shape;
  private List<Bytes> splits = List.of();
  private boolean committed;

  public BuildFolder(Path path, String name, Shape shape, Configuration conf) throws IOException {
    this.fs = InputFiles.fileSystemOf(path, conf);
    this.folder = InputFiles.qualify(path, conf);
    this.table = new TableDescriptor(0, name, shape.schema());
    this.shape = shape;
    if (fs.exists(folder) && fs.listStatus(folder).length > 0) {
      throw new IllegalArgumentException(
          InputFile.show(folder) + " is not empty; build into a new folder");
    }
    if (!fs.mkdirs(new Path(folder, FILES))) {
      throw new IOException("cannot create " + InputFile.show(folder));
    }
  }

  /** Null if the path is not a build. */
  public static @Nullable Built read(Path path, Configuration conf) throws IOException {
    FileSystem fs = InputFiles.fileSystemOf(path, conf);
    Path folder = InputFiles.qualify(path, conf);
    if (!fs.exists(folder)
        || !fs.getFileStatus(folder).isDirectory()
        || !fs.exists(new Path(folder, MANIFEST))) {
      return null;
    }
    try (InputStream file = fs.open(new Path(folder, MANIFEST))) {
      byte[] frame = file.readAllBytes();
      ByteReader in = Frames.read(frame, 0, frame.length);
      in.expectVersion("it", VERSION);
      return new Built(
          folder,
          SchemaCodec.decode(in.readBytes().sharedArray()).schema(),
          in.readBoolean(),
          in.readList(in::readString),
          in.readVarint(),
          in.readList(in::readBytes),
          SliceStack.readFrom(in));
    } catch (CorruptDataException e) {
      throw new BadInputException(
          "the build in " + InputFile.show(folder) + " cannot be read: " + e.getMessage(), e);
    }
  }

  @Override
  public LoadPlan plan() {
    List<Bytes> starts = Stream.concat(Stream.of(Bytes.EMPTY), splits.stream()).toList();
    return new LoadPlan(
        Lease.none(),
        table,
        folder.toUri(),
        FILES,
        starts,
        Collections.nCopies(starts.size(), ""),
        false);
  }

  @Override
  public void offerSplits(List<Bytes> keys) {
    splits = keys;
  }

  @Override
  public boolean commit(Outcome staged) throws IOException {
    ByteWriter out = new ByteWriter().writeByte(VERSION);
    out.writeBytes(Bytes.wrap(SchemaCodec.encode(table))).writeBoolean(shape.cells());
    out.writeVarint(shape.fields().size());
    shape.fields().forEach(field -> out.writeString(field.name()));
    out.writeVarint(staged.written()).writeVarint(splits.size());
    splits.forEach(out::writeBytes);
    new SliceStack(staged.slices()).writeTo(out);
    ByteWriter frame = new ByteWriter();
    Frames.write(frame, out, StorageOptions.Codec.NONE);
    try (FSDataOutputStream file = fs.create(new Path(folder, MANIFEST), false)) {
      file.write(frame.array(), 0, frame.size());
      file.hsync();
    }
    committed = true;
    return true;
  }

  @Override
  public void close() throws IOException {
    if (!committed) {
      fs.delete(new Path(folder, FILES), true);
    }
  }
}
