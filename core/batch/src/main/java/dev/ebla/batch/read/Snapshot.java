package dev.ebla.batch.read;

import dev.ebla.batch.lease.Lease;
import dev.ebla.client.EblaClient;
import dev.ebla.client.jobs.FewRows;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.JobSnapshot;
import dev.ebla.model.Row;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.merge.RowParts;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A table as a job reads it: with every write acknowledged before it was taken, and each load
 * wholly or not at all. Its files stay until {@link #release}, or until its lease runs out.
 */
public final class Snapshot {
  private final Lease lease;
  private final Runnable release;
  private final URI root;
  private final Configuration conf;
  private final Manifest manifest;

  /** The rows themselves, in place of files; or null. */
  private final @Nullable List<Row> fetched;

  private Snapshot(
      Lease lease,
      Runnable release,
      URI root,
      Configuration conf,
      Manifest manifest,
      @Nullable List<Row> fetched) {
    this.fetched = fetched;
    this.lease = lease;
    this.release = release;
    this.root = root;
    this.conf = conf;
    this.manifest = manifest;
  }

  /** Takes a snapshot of some of a table's rows. */
  public static Snapshot open(EblaClient client, String table, RowSet rows, Configuration conf)
      throws IOException {
    return held(client, JobControl.of(client).openSnapshot(table, rows), conf);
  }

  /**
   * As {@link #open}, for rows that are likely to be few, such as a list of keys. If they are, they
   * are fetched now, with no flush, and travel in their split.
   *
   * @param selection must show every cell that the tasks will read
   */
  public static Snapshot openFew(
      EblaClient client, String table, RowSet rows, Selection selection, Configuration conf)
      throws IOException {
    FewRows few = FewRows.fetch(client, table, rows, selection).orElse(null);
    if (few == null) {
      return open(client, table, rows, conf);
    }
    List<Manifest.Tablet> tablets =
        rows.ranges().stream()
            .map(range -> new Manifest.Tablet(range, "", SliceStack.EMPTY))
            .toList();
    return new Snapshot(
        Lease.none(),
        () -> {},
        few.root(),
        conf,
        new Manifest(few.table(), few.nowMicros(), tablets),
        few.rows());
  }

  /** Holds a snapshot that has a name. Deleting that then does no harm to the job. */
  public static Snapshot openNamed(EblaClient client, String name, Configuration conf)
      throws IOException {
    return held(client, JobControl.of(client).openNamedSnapshot(name), conf);
  }

  /**
   * Reads a user's snapshot with no cluster, from a cluster's root or an export. Nothing holds its
   * files: if it is deleted meanwhile, tasks fail.
   */
  public static Snapshot openStored(URI root, String name, Configuration conf) throws IOException {
    FileSystem fs = FileSystems.shared(root, conf);
    Path file = new Path(new Path(root), Manifest.fileOf(name));
    if (!fs.exists(file)) {
      throw new FileNotFoundException("no snapshot is named '" + name + "' under " + root);
    }
    return new Snapshot(Lease.none(), () -> {}, root, conf, Manifest.read(fs, file), null);
  }

  private static Snapshot held(EblaClient client, JobSnapshot held, Configuration conf)
      throws IOException {
    Runnable release = () -> JobControl.of(client).releaseSnapshot(held.id());
    try {
      FileSystem fs = FileSystems.shared(held.root(), conf);
      Path file = new Path(new Path(held.root()), held.manifestFile());
      return new Snapshot(
          new Lease(client.address(), held.id(), Clock.systemUTC()),
          release,
          held.root(),
          conf,
          Manifest.read(held.manifest(), fs, file),
          null);
    } catch (IOException e) {
      release.run();
      throw e;
    }
  }

  /** The table as it was when the snapshot was taken. */
  public TableDescriptor table() {
    return manifest.table();
  }

  public Manifest manifest() {
    return manifest;
  }

  public URI root() {
    return root;
  }

  public Lease lease() {
    return lease;
  }

  /**
   * Splits that hold each of {@code rows} once, in key order.
   *
   * @param rows some or all of those that the snapshot was opened for
   * @param tasks how many splits are wanted, if there is enough to read
   * @param maxBytes about the most that one split should read
   */
  public List<Split> splits(RowSet rows, int tasks, long maxBytes) throws IOException {
    if (!manifest.tiles(rows)) { // a gap would silently lose rows, and an overlap repeat them
      throw new IOException(
          "the snapshot of table '" + table().name() + "' does not tile the rows to read");
    }
    if (fetched != null) {
      List<Row> wanted =
          fetched.stream()
              .filter(row -> !rows.intersect(RowRange.row(row.key())).isEmpty())
              .toList();
      long bytes =
          wanted.stream().flatMap(row -> row.cells().stream()).mapToLong(RowParts::bytesOf).sum();
      return wanted.isEmpty()
          ? List.of()
          : List.of(split("", bytes + 1, List.of(new Split.Piece(rows, SliceStack.EMPTY, wanted))));
    }
    try (SSTableStore store = new SSTableStore(FileSystems.shared(root, conf), new Path(root), 0)) {
      return new SplitPlanner(
              store, manifest, rows, stack -> Served.mayRead(root, stack.slices(), conf))
          .plan(tasks, maxBytes).stream()
              .map(share -> split(share.host(), share.bytes(), share.pieces()))
              .toList();
    }
  }

  /** A split of this snapshot with the host and the pieces of rows of another's. */
  public Split splitLike(Split other) {
    checkHasFiles();
    return split(
        other.host(),
        other.bytes(),
        other.pieces().stream()
            .map(piece -> new Split.Piece(piece.rows(), manifest.stackOf(piece.rows().span())))
            .toList());
  }

  /** The same hold, for planning splits by other slices. */
  public Snapshot withTablets(List<Manifest.Tablet> tablets) {
    checkHasFiles();
    return new Snapshot(
        lease, release, root, conf, new Manifest(table(), manifest.nowMicros(), tablets), null);
  }

  /** Lets the files go. The client that opened the snapshot must still be open. */
  public void release() {
    release.run();
  }

  private Split split(String host, long bytes, List<Split.Piece> pieces) {
    return new Split(lease, root, table(), manifest.nowMicros(), host, bytes, pieces);
  }

  private void checkHasFiles() {
    if (fetched != null) {
      throw new IllegalStateException("rows that were fetched have no slices to compare");
    }
  }
}
