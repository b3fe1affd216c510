package dev.ebla.server.tablet;

import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.metadata.PendingLoad;
import dev.ebla.server.metadata.PendingSplit;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import dev.ebla.storage.sstable.NewFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The changes that an owner makes to a tablet's record. They take turns on this object's monitor,
 * which reads and writes never need. Each is in METADATA before the {@link Tablet} shows it.
 */
public final class OwnedTablet {
  private static final Logger LOG = LoggerFactory.getLogger(OwnedTablet.class);

  private final TabletHost host;
  private final Tablet tablet;
  private volatile long loadPendingSince = System.nanoTime();

  private OwnedTablet(TabletHost host, TableDescriptor table, TabletRecord record) {
    this.host = host;
    this.tablet = new Tablet(host, table, record);
  }

  /**
   * Flushes what was replayed from the last owner's log, and becomes the owner in the same write.
   * Empty if the record has changed since it was read.
   */
  public static Optional<OwnedTablet> claim(
      TabletHost host, TableDescriptor table, TabletRecord record, Memtable replayed)
      throws IOException {
    host.clock().advanceTo(record.clockMicros());
    try (FilePins.Pin writing = host.pins().pin(record.stack())) {
      TabletRecord mine =
          record
              .next()
              .owner(host.server())
              .stack(record.stack().push(write(host, table, replayed, writing)))
              .floor(host.log().delivered())
              .at(host.clock().now());
      return host.insist(() -> host.metadata().replace(record, mine))
          ? Optional.of(new OwnedTablet(host, table, mine))
          : Optional.empty();
    }
  }

  /** Tells clients why the tablet stays unserved. Its record still names the owner of the log. */
  public static void reportDamage(TabletHost host, TabletRecord record, String damage) {
    LOG.error("Cannot recover {}: {}", record, damage);
    if (!record.location().damage().equals(damage)) {
      host.metadata().replace(record, record.next().damage(damage).at(0));
    }
  }

  public Tablet tablet() {
    return tablet;
  }

  /** Puts every write acknowledged before this call into the stack. */
  public synchronized void flush() throws IOException {
    checkOpen();
    flush(tablet.frozen());
    flush(tablet.freeze());
  }

  /** The same, once any load that an earlier round left pending is in the stack or gone. */
  public synchronized SliceStack settleAndFlush() throws IOException {
    resolveLoad();
    flush();
    return tablet.record().stack();
  }

  /** Leaves the tablet flushed and without an owner, so that the next replays no log. */
  public synchronized void release() throws IOException {
    pauseAndFlush();
    TabletRecord record = tablet.record();
    TabletRecord released = record.next().owner(null).floor(0).at(host.clock().now());
    // If this seems to fail, another server has claimed the tablet already.
    host.insist(() -> host.metadata().replace(record, released));
    tablet.close();
  }

  /** Keeps the last piece. The others get rows with no owner, for the master to assign. */
  public synchronized void split(List<Bytes> keys) throws IOException {
    List<RowRange> pieces = PendingSplit.cut(tablet.record().range(), keys);
    if (pieces.size() > 1) {
      pauseAndFlush();
      TabletRecord whole = tablet.record();
      PendingSplit front = new PendingSplit(pieces.subList(0, pieces.size() - 1), whole.stack());
      commit(whole.next().narrow(pieces.get(pieces.size() - 1)).split(front));
      tablet.resume();
      finishSplit();
    }
  }

  /** Gives a row to each piece of a split that this or an earlier owner committed. */
  public synchronized void finishSplit() {
    TabletRecord record = tablet.record();
    if (record.split() != null) {
      host.insist(
          () -> {
            host.metadata().createIfAbsent(record.splitPieces());
            return true;
          });
      commit(record.next().split(null));
    }
  }

  /** Records the load as pending, and stays paused until it is resolved. Returns the old stack. */
  public synchronized SliceStack prepareLoad(PendingLoad load) throws IOException {
    pauseAndFlush();
    loadPendingSince = System.nanoTime();
    commit(tablet.record().next().load(load));
    return tablet.record().stack();
  }

  /** Applies the pending load if it has been committed, aborts it if not, and resumes. */
  public synchronized void resolveLoad() {
    checkOpen();
    TabletRecord record = tablet.record();
    PendingLoad load = record.load();
    if (load != null) {
      TabletRecord.Next next = record.next().load(null);
      Optional<Long> timestamp = host.decisions().settle(load.round());
      if (timestamp.isPresent()) {
        host.clock().advanceTo(timestamp.get());
        next.stack(load.applyTo(record.stack(), timestamp.get()));
        if (!load.overwrite().isEmpty()) {
          next.overwritten(timestamp.get());
        }
      }
      commit(next);
      tablet.resume();
    }
  }

  /** How long a load has kept the tablet paused; zero if none is pending. */
  public Duration pausedFor() {
    return tablet.record().load() == null
        ? Duration.ZERO
        : Duration.ofNanos(System.nanoTime() - loadPendingSince);
  }

  /** Resolves a load without the master: if it has been decided, or has had {@code limit}. */
  public synchronized void resolveLoadIfDue(Duration limit) {
    PendingLoad load = tablet.record().load();
    if (load != null
        && (pausedFor().compareTo(limit) >= 0 || !host.decisions().seemsUndecided(load.round()))) {
      resolveLoad();
    }
  }

  /** Runs one merging compaction, if one is due. Other changes go on while it writes. */
  public void compact(CompactionPolicy policy) throws IOException {
    TableDescriptor table = tablet.table();
    try (Layers layers = tablet.share();
        FilePins.Pin writing = host.pins().pin(SliceStack.EMPTY)) {
      for (LocalityGroup group : table.schema().groups()) {
        List<Slice> slices = layers.record().stack().ofGroup(group.id());
        List<Slice> inputs = policy.choose(slices, host.store());
        if (!inputs.isEmpty()) {
          boolean includesOldest =
              inputs.get(inputs.size() - 1).equals(slices.get(slices.size() - 1));
          NewFile file = host.newFile(table.id(), writing);
          long now = host.clock().now();
          replace(
              inputs,
              Compactions.merge(host.store(), table.schema(), inputs, includesOldest, now, file));
          return;
        }
      }
    }
  }

  /** Does nothing if a split or an overwrite has changed the inputs. */
  private synchronized void replace(List<Slice> inputs, Optional<Slice> output) {
    TabletRecord record = tablet.record();
    int groupId = inputs.get(0).groupId();
    List<Slice> group = new ArrayList<>(record.stack().ofGroup(groupId));
    int first = Collections.indexOfSubList(group, inputs);
    if (first >= 0 && !tablet.isClosed()) {
      group.subList(first, first + inputs.size()).clear();
      output.ifPresent(merged -> group.add(first, merged.clip(record.range())));
      List<Slice> others =
          record.stack().slices().stream().filter(slice -> slice.groupId() != groupId).toList();
      commit(record.next().stack(new SliceStack(others).push(group)));
    }
  }

  /** Two flushes, so that the pause lasts only for what arrived during the first. */
  private void pauseAndFlush() throws IOException {
    finishSplit();
    settleAndFlush();
    try {
      tablet.pause();
      flush();
    } catch (IOException | RuntimeException | Error e) {
      tablet.resume();
      throw e;
    }
  }

  private void flush(Tablet.@Nullable Frozen frozen) throws IOException {
    if (frozen != null) {
      try (FilePins.Pin writing = host.pins().pin(SliceStack.EMPTY)) {
        TabletRecord record = tablet.record();
        List<Slice> written = write(host, tablet.table(), frozen.memtable(), writing);
        SliceStack stack = record.stack().push(written).clip(record.range());
        commit(record.next().stack(stack).floor(frozen.lastSequence()));
      }
    }
  }

  private static List<Slice> write(
      TabletHost host, TableDescriptor table, Memtable memtable, FilePins.Pin writing)
      throws IOException {
    return memtable.isEmpty()
        ? List.of()
        : Compactions.flush(
            host.store(), table.schema(), memtable, () -> host.newFile(table.id(), writing));
  }

  private void commit(TabletRecord.Next change) {
    TabletRecord record = tablet.record();
    TabletRecord next = change.at(host.clock().now());
    if (!host.insist(() -> host.metadata().replace(record, next))) {
      String reason = "another server has taken " + record;
      host.node().fail(reason);
      throw Failures.unavailable(reason);
    }
    tablet.install(next);
  }

  private void checkOpen() {
    if (tablet.isClosed()) {
      throw Failures.unavailable(tablet.record() + " has been released");
    }
  }
}
