package dev.ebla.batch.read;

import dev.ebla.batch.lease.Lease;
import dev.ebla.client.EblaClient;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.JobSnapshot;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A table as a job reads it: with every write acknowledged before {@link #open}, and each load
 * wholly or not at all. Its files stay until {@link #release}, or until its lease runs out.
 */
public final class Snapshot {
  private final JobControl jobs;
  private final Lease lease;
  private final URI root;
  private final FileSystem fs;
  private final Manifest manifest;

  private Snapshot(EblaClient client, JobSnapshot held, Configuration conf) throws IOException {
    jobs = JobControl.of(client);
    lease = new Lease(client.address(), held.id(), Clock.systemUTC());
    root = held.root();
    fs = FileSystems.shared(root, conf);
    manifest = Manifest.read(held.manifest(), fs, new Path(new Path(root), held.manifestFile()));
  }

  public static Snapshot open(EblaClient client, String table, RowSet rows, Configuration conf)
      throws IOException {
    JobSnapshot held = JobControl.of(client).openSnapshot(table, rows);
    try {
      return new Snapshot(client, held, conf);
    } catch (IOException e) {
      JobControl.of(client).releaseSnapshot(held.id());
      throw e;
    }
  }

  public TableDescriptor table() {
    return manifest.table();
  }

  /**
   * Splits that hold each of {@code rows} once, in key order.
   *
   * @param rows some or all of those that the snapshot was opened for
   * @param tasks how many splits are wanted, if there is enough to read
   * @param maxBytes about the most that one split should read
   */
  public List<Split> splits(RowSet rows, int tasks, long maxBytes) throws IOException {
    try (SSTableStore store = new SSTableStore(fs, new Path(root), 0)) {
      return new SplitPlanner(store, manifest, rows)
          .plan(tasks, maxBytes).stream()
              .map(
                  share ->
                      new Split(
                          lease,
                          root,
                          manifest.table(),
                          manifest.nowMicros(),
                          share.host(),
                          share.bytes(),
                          share.pieces()))
              .toList();
    }
  }

  /** Lets the files go. The client that opened the snapshot must still be open. */
  public void release() {
    jobs.releaseSnapshot(lease.id());
  }
}
