package dev.ebla.batch.load;

import com.google.common.net.HostAndPort;
import dev.ebla.batch.lease.Lease;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * What a load's tasks need to know.
 *
 * @param stagingFolder relative to {@code root}
 * @param starts each tablet's first key, in order
 * @param dataNodes for each tablet, the datanode beside its server, or "" if there is none
 * @param alreadyCommitted whether the load's id is used up, so that there is nothing to write
 */
public record LoadPlan(
    Lease lease,
    TableDescriptor table,
    URI root,
    String stagingFolder,
    List<Bytes> starts,
    List<String> dataNodes,
    boolean alreadyCommitted) {
  private static final int VERSION = 1;

  /** Bounds a writer's memory, and keeps a file within one HDFS block of the usual size. */
  private static final long FILE_BYTES = 112 << 20;

  LoadPlan withTablets(List<TabletLocation> tablets) {
    return new LoadPlan(
        lease,
        table,
        root,
        stagingFolder,
        tablets.stream().map(tablet -> tablet.range().start()).toList(),
        tablets.stream().map(tablet -> tablet.dataNode() == null ? "" : tablet.dataNode()).toList(),
        alreadyCommitted);
  }

  /** This plan, for rows of another schema: one that the table is about to have, for example. */
  public LoadPlan withSchema(TableSchema schema) {
    TableDescriptor other = new TableDescriptor(table.id(), table.name(), schema);
    return new LoadPlan(lease, other, root, stagingFolder, starts, dataNodes, alreadyCommitted);
  }

  public Path stagingPath() {
    return new Path(new Path(root), stagingFolder);
  }

  /** Writes one locality group's rows, in order. */
  @FunctionalInterface
  interface GroupWriter {
    void write(LocalityGroup group, SSTableSeries output) throws IOException;
  }

  /** Stages each locality group in turn, and returns the slices. */
  List<Slice> stage(Configuration conf, GroupWriter writer) throws IOException {
    List<Slice> staged = new ArrayList<>();
    // The servers must be able to read the files, whatever the job's own umask.
    Configuration readable = new Configuration(conf);
    FsPermission.setUMask(readable, new FsPermission("022"));
    try (FileSystem fs = FileSystems.open(root, readable);
        SSTableStore store = new SSTableStore(fs, new Path(root), 0)) {
      for (LocalityGroup group : table.schema().groups()) {
        try (SSTableSeries output =
            new SSTableSeries(store, table.schema(), group, this::fileFor)) {
          writer.write(group, output);
          staged.addAll(output.finish());
        }
      }
    }
    return staged;
  }

  /** A staged file that ends with the tablet of {@code row}, and has a replica on its host. */
  private SSTableSeries.Target fileFor(Bytes row) {
    int tablet = Boundaries.partOf(starts, row);
    List<InetSocketAddress> favored = List.of();
    if (!dataNodes.get(tablet).isEmpty()) {
      HostAndPort node = HostAndPort.fromString(dataNodes.get(tablet));
      favored = List.of(new InetSocketAddress(node.getHost(), node.getPort()));
    }
    NewFile file = new NewFile(stagingFolder + "/" + UUID.randomUUID() + ".sst", favored);
    Bytes end = tablet + 1 < starts.size() ? starts.get(tablet + 1) : null;
    return new SSTableSeries.Target(file, end, FILE_BYTES, true);
  }

  public byte[] encode() {
    ByteWriter out = new ByteWriter().writeByte(VERSION);
    lease.writeTo(out);
    out.writeBytes(Bytes.wrap(SchemaCodec.encode(table)));
    out.writeString(root.toString()).writeString(stagingFolder).writeVarint(starts.size());
    starts.forEach(out::writeBytes);
    out.writeVarint(dataNodes.size());
    dataNodes.forEach(out::writeString);
    return out.writeBoolean(alreadyCommitted).toArray();
  }

  public static LoadPlan decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    in.expectVersion("a load plan", VERSION);
    return new LoadPlan(
        Lease.readFrom(in, Clock.systemUTC()),
        SchemaCodec.decode(in.readBytes().sharedArray()),
        URI.create(in.readString()),
        in.readString(),
        in.readList(in::readBytes),
        in.readList(in::readString),
        in.readBoolean());
  }
}
