package dev.ebla.batch.archive;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.ebla.batch.lease.Lease;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Names;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * A folder of exported snapshots, on any file system that Hadoop reaches. It is laid out as a
 * cluster's root is, so jobs read it with {@link Snapshot#openStored}, and snapshots share files.
 */
public final class SnapshotArchive {
  private static final int COPY_THREADS = 8;

  /** The servers may run as another user, whatever this one's umask. */
  private static final FsPermission READABLE = new FsPermission("644");

  private final Configuration conf;
  private final FileSystem fs;
  private final Path root;

  private interface FileWork {
    void on(Slice file) throws IOException;
  }

  /**
   * @param root with a scheme, such as {@code file:} or {@code hdfs:}
   */
  public SnapshotArchive(URI root, Configuration conf) throws IOException {
    this.conf = conf;
    this.fs = FileSystems.shared(root, conf);
    this.root = new Path(root);
  }

  /**
   * Copies the snapshot's files that the archive lacks, and then its manifest. One that was cut
   * short is not in the archive, and carries on when it is repeated.
   */
  public void exportFrom(EblaClient client, String name) throws IOException {
    if (fs.globStatus(new Path(root, "cluster-*")).length > 0) {
      throw new IllegalArgumentException(
          root
              + " is a cluster's root, whose collector would delete the copies; choose another folder");
    }
    Path target = new Path(root, Manifest.fileOf(name));
    Snapshot snapshot = Snapshot.openNamed(client, name, conf);
    try {
      Manifest manifest = snapshot.manifest();
      boolean exported = fs.exists(target);
      if (exported && !Manifest.read(fs, target).equals(manifest)) {
        throw new IllegalArgumentException(
            root + " has another snapshot named '" + name + "'; choose another folder");
      }
      FileSystem cluster = FileSystems.shared(snapshot.root(), conf);
      onEachFile(
          manifest,
          slice -> {
            snapshot.lease().keep();
            Path to = new Path(root, slice.file());
            if (!fs.exists(to)) {
              copy(slice, cluster, new Path(snapshot.root()), fs, partial(to));
              complete(to);
            }
          });
      if (!exported) {
        manifest.write(fs, partial(target));
        complete(target);
      }
    } finally {
      snapshot.release();
    }
  }

  /** Creates a table from a snapshot of the archive. The table appears whole, or not at all. */
  public void importTo(EblaClient client, String name, String table) throws IOException {
    Names.checkNewTable(table);
    Manifest manifest = Snapshot.openStored(root.toUri(), name, conf).manifest();
    Admin admin = client.admin();
    if (admin.findTable(table).isPresent()) {
      throw new EblaException(
          EblaException.Code.ALREADY_EXISTS,
          "table '" + table + "' already exists; drop it, or choose another name");
    }
    String staged =
        admin
            .stageTable(
                manifest.table().schema(),
                manifest.tablets().stream().skip(1).map(one -> one.range().start()).toList())
            .name();
    try {
      load(client, manifest, staged);
      admin.publishTable(staged, table, false);
    } finally {
      admin.findTable(staged).ifPresent(left -> admin.dropTable(staged));
    }
  }

  private void load(EblaClient client, Manifest manifest, String table) throws IOException {
    JobControl jobs = JobControl.of(client);
    LoadTicket ticket = jobs.beginLoad(table, "");
    try {
      Lease lease = new Lease(client.address(), ticket.attemptId(), Clock.systemUTC());
      FileSystem cluster = FileSystems.shared(ticket.root(), conf);
      Map<String, String> staged = new HashMap<>();
      List<Slice> slices = new ArrayList<>();
      for (Slice slice : slicesOf(manifest)) {
        String file =
            staged.computeIfAbsent(
                slice.file(), old -> ticket.stagingFolder() + "/" + UUID.randomUUID() + ".sst");
        slices.add(slice.withFile(file));
      }
      onEachFile(
          manifest,
          slice -> {
            lease.keep();
            Path to = new Path(new Path(ticket.root()), staged.get(slice.file()));
            copy(slice, fs, root, cluster, to);
            if (cluster instanceof DistributedFileSystem) {
              cluster.setPermission(to, READABLE);
            }
          });
      jobs.commitLoad(ticket.attemptId(), slices, RowSet.NONE);
    } finally {
      jobs.abortLoad(ticket.attemptId());
    }
  }

  private void complete(Path file) throws IOException {
    if (!fs.rename(partial(file), file)) {
      throw new IOException("cannot rename " + partial(file) + " to " + file);
    }
  }

  private static Path partial(Path file) {
    return file.suffix(".partial");
  }

  private static void copy(Slice slice, FileSystem source, Path root, FileSystem target, Path to)
      throws IOException {
    Path from = new Path(root, slice.file());
    try (InputStream in = source.open(from);
        FSDataOutputStream out =
            target instanceof DistributedFileSystem hdfs
                ? hdfs.createFile(to).recursive().overwrite(true).syncBlock().build()
                : target.create(to)) {
      long bytes = in.transferTo(out);
      if (bytes != slice.fileBytes()) {
        throw new IOException(from + " has " + bytes + " bytes, not " + slice.fileBytes());
      }
      out.hsync();
    }
  }

  private static List<Slice> slicesOf(Manifest manifest) {
    return manifest.tablets().stream().flatMap(one -> one.stack().slices().stream()).toList();
  }

  private static void onEachFile(Manifest manifest, FileWork work) {
    ExecutorService threads =
        Executors.newFixedThreadPool(
            COPY_THREADS,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("ebla-copy-%d").build());
    try {
      Map<String, Future<Boolean>> byFile = new HashMap<>();
      for (Slice slice : slicesOf(manifest)) {
        if (!byFile.containsKey(slice.file())) {
          byFile.put(
              slice.file(),
              threads.submit(() -> {
                work.on(slice);
                return true;
              }));
        }
      }
      byFile.values().forEach(Failures::await);
    } finally {
      threads.shutdownNow();
    }
  }
}
