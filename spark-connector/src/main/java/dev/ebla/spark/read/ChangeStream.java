package dev.ebla.spark.read;

import com.google.common.base.Stopwatch;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.Admin;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.spark.cluster.ClusterConnection;
import dev.ebla.spark.cluster.Hold;
import dev.ebla.storage.manifest.Manifest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.jspecify.annotations.Nullable;

/**
 * A table's changes as a stream. An offset is the name of a snapshot, so a batch that is run again
 * has the same rows. The stream takes those snapshots, and deletes each once it is past it.
 */
final class ChangeStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private static final String POLL_INTERVAL = "poll-interval";

  private final ChangesView view;
  private final ClusterConnection cluster;
  private final String table;
  private final PartitionReaderFactory readers;
  private final String prefix;

  /** Each look flushes the table, and Spark would look a hundred times a second. */
  private final Duration pollInterval;

  private final Stopwatch sincePoll = Stopwatch.createUnstarted();
  private final Map<String, Hold> holds = new HashMap<>();
  private boolean endsWhenCaughtUp;

  ChangeStream(ChangesView view, String checkpoint, PartitionReaderFactory readers) {
    this.view = view;
    this.cluster = view.version().cluster();
    this.table = view.version().table().name();
    this.readers = readers;
    this.prefix = "stream-" + UUID.nameUUIDFromBytes(Bytes.utf8(checkpoint).sharedArray()) + "-";
    this.pollInterval =
        Duration.ofMillis(
            JavaUtils.timeStringAsMs(view.options().getOrDefault(POLL_INTERVAL, "10s")));
  }

  @Override
  public Offset initialOffset() {
    return new Position(view.options().getOrDefault(ChangesView.FROM, ""));
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    endsWhenCaughtUp = true;
  }

  @Override
  public synchronized Offset latestOffset(Offset start, ReadLimit limit) {
    if (sincePoll.isRunning()
        && (endsWhenCaughtUp || sincePoll.elapsed().compareTo(pollInterval) < 0)) {
      return start;
    }
    sincePoll.reset().start();
    String last = nameOf(start);
    if (!last.isEmpty()
        && cluster
            .inspect(table, RowSet.ALL, ChangeStream::slicesOf)
            .equals(slicesOf(hold(last).snapshot()))) {
      return start;
    }
    return new Position(
        cluster.client.admin().createSnapshot(table, prefix + UUID.randomUUID()).name());
  }

  @Override
  public Offset latestOffset() {
    throw new UnsupportedOperationException("the latest offset depends on the one before");
  }

  @Override
  public synchronized InputPartition[] planInputPartitions(Offset start, Offset end) {
    Hold to = hold(nameOf(end));
    Hold from = nameOf(start).isEmpty() ? emptied(to.snapshot()) : hold(nameOf(start));
    return view.parts(from, to, RowSet.ALL).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  @Override
  public Offset deserializeOffset(String json) {
    return Position.parse(json);
  }

  /** Also deletes what a run that was killed took, and never recorded. */
  @Override
  public synchronized void commit(Offset end) {
    Admin admin = cluster.client.admin();
    List<String> names = admin.snapshots().stream().map(SnapshotInfo::name).toList();
    for (String older : names.subList(0, Math.max(0, names.indexOf(nameOf(end))))) {
      release(holds.remove(older));
      if (older.startsWith(prefix)) {
        admin.deleteSnapshot(older);
      }
    }
  }

  @Override
  public synchronized void stop() {
    holds.values().forEach(this::release);
    holds.clear();
  }

  /** A hold's lease may have run out while the table was idle, but the named snapshot stays. */
  private Hold hold(String snapshot) {
    Hold fresh = view.named(snapshot);
    release(holds.put(snapshot, fresh));
    return fresh;
  }

  private void release(@Nullable Hold hold) {
    if (hold != null) {
      cluster.release(hold.snapshot());
    }
  }

  private static List<SliceStack> slicesOf(Snapshot snapshot) {
    return snapshot.manifest().tablets().stream().map(Manifest.Tablet::stack).toList();
  }

  private static Hold emptied(Snapshot snapshot) {
    return new Hold(
        snapshot.withTablets(List.of(new Manifest.Tablet(RowRange.ALL, "", SliceStack.EMPTY))));
  }

  private static String nameOf(Offset offset) {
    return Position.parse(offset.json()).snapshot;
  }

  /** With no snapshot, the table before it had rows. A snapshot's name needs no escaping. */
  private static final class Position extends Offset {
    private static final Pattern PARSED =
        Pattern.compile("\\{\"version\":1,\"snapshot\":\"(.*)\"}");

    private final String snapshot;

    Position(String snapshot) {
      this.snapshot = snapshot;
    }

    static Position parse(String json) {
      Matcher parsed = PARSED.matcher(json);
      if (!parsed.matches()) {
        throw new IllegalArgumentException("the checkpoint is not of Ebla's changes: " + json);
      }
      return new Position(parsed.group(1));
    }

    @Override
    public String json() {
      return "{\"version\":1,\"snapshot\":\"%s\"}".formatted(snapshot);
    }
  }
}
