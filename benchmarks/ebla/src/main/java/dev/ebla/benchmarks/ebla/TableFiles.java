package dev.ebla.benchmarks.ebla;

import dev.ebla.client.EblaClient;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.JobSnapshot;
import dev.ebla.model.RowSet;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A table's SSTables, held by a snapshot. */
record TableFiles(JobControl jobs, String snapshotId, FileSystem fs, Path root, Manifest manifest)
    implements AutoCloseable {
  static TableFiles open(EblaClient client, String table) throws IOException {
    JobControl jobs = JobControl.of(client);
    JobSnapshot snapshot = jobs.openSnapshot(table, RowSet.ALL);
    Path root = new Path(snapshot.root());
    FileSystem fs = root.getFileSystem(new Configuration());
    Manifest manifest =
        Manifest.read(snapshot.manifest(), fs, new Path(root, snapshot.manifestFile()));
    return new TableFiles(jobs, snapshot.id(), fs, root, manifest);
  }

  List<Path> paths() {
    return manifest.tablets().stream()
        .flatMap(tablet -> tablet.stack().slices().stream())
        .map(Slice::file)
        .distinct()
        .map(file -> new Path(root, file))
        .toList();
  }

  /** By the file system's account, as for the other systems. */
  long bytes() throws IOException {
    long bytes = 0;
    for (Path file : paths()) {
      bytes += fs.getFileStatus(file).getLen();
    }
    return bytes;
  }

  @Override
  public void close() {
    jobs.releaseSnapshot(snapshotId);
  }
}
