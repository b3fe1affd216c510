package dev.ebla.server.tablet;

import com.google.common.collect.Lists;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.metadata.Event;
import dev.ebla.server.metadata.Event.Kind;
import dev.ebla.server.metadata.PendingLoad;
import dev.ebla.server.metadata.PendingSplit;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.Compactions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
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

  /** Replaced, while paused and flushed, when the schema changes. */
  private volatile Tablet tablet;

  private final long ownedSince = System.nanoTime();
  private final LongAdder requests = new LongAdder();
  private volatile long loadPendingSince = System.nanoTime();

  private OwnedTablet(TabletHost host, TableDescriptor table, TabletRecord record) {
    this.host = host;
    this.tablet = new Tablet(host, table, record);
  }

  /**
   * Flushes what was replayed from the last owner's log, and becomes the owner in the same write.
   * Empty if the record has changed since it was read.
   */
  public static Optional<OwnedTablet> claim(TabletHost host, Replayed replayed) throws IOException {
    TabletRecord record = replayed.record();
    host.clock().advanceTo(record.clockMicros());
    TabletRecord mine =
        record
            .next()
            .owner(host.server())
            .stack(replayed.flush())
            .floor(host.log().delivered())
            .at(host.clock().now());
    ServerInfo dead = record.owner();
    String here = "on " + host.server().address();
    Event event =
        dead == null
            ? new Event(Kind.OPENED, here)
            : new Event(Kind.RECOVERED, here + ", from the log of " + dead.address());
    return host.insist(() -> host.metadata().replace(record, mine, event))
        ? Optional.of(new OwnedTablet(host, replayed.table(), mine))
        : Optional.empty();
  }

  /** Tells clients why the tablet stays unserved. Its record still names the owner of the log. */
  public static void reportDamage(TabletHost host, TabletRecord record, String damage) {
    LOG.error("Cannot recover {}: {}", record, damage);
    if (!record.location().damage().equals(damage)) {
      host.metadata()
          .replace(record, record.next().damage(damage).at(0), new Event(Kind.DAMAGED, damage));
    }
  }

  public Tablet tablet() {
    return tablet;
  }

  public Duration ownedFor() {
    return Duration.ofNanos(System.nanoTime() - ownedSince);
  }

  /** Whether it has been released. */
  public boolean isClosed() {
    Tablet seen = tablet;
    return seen.isClosed() && seen.equals(tablet);
  }

  public void countRequest() {
    requests.increment();
  }

  /** Since it was opened here. */
  public long requests() {
    return requests.sum();
  }

  /** About the bytes that its SSTables hold for it. */
  public long storedBytes() throws IOException {
    try (Layers layers = tablet.share()) {
      return host.store().bytesIn(layers.record().stack());
    }
  }

  /** Keys that cut it into even pieces of at most about {@code limit}; none if it is no larger. */
  public List<Bytes> splitKeys(long limit) throws IOException {
    try (Layers layers = tablet.share()) {
      TabletRecord record = layers.record();
      if (record.stack().slices().stream().mapToLong(Slice::fileBytes).sum() <= limit) {
        return List.of(); // and no file need be opened
      }
      return host.store().splitKeys(record.stack(), record.range(), limit).stream()
          .map(key ->
              Bytes.wrap(
                  Arrays.copyOf(
                      key.sharedArray(), Math.min(key.size(), PendingSplit.MAX_KEY_BYTES))))
          .filter(key -> key.compareTo(record.range().start()) > 0)
          .toList();
    }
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
  public synchronized TabletRecord release() throws IOException {
    pauseAndFlush();
    return close(tablet.record().next());
  }

  /** Releases the tablet for good. This commits its merge into the next tablet. */
  public synchronized void surrender() throws IOException {
    pauseAndFlush();
    close(tablet.record().next().surrender());
  }

  /** Takes in the surrendered tablets that end, in key order, where this one starts. */
  public synchronized void absorb(List<TabletRecord> front) throws IOException {
    Bytes start = tablet.record().range().start();
    for (TabletRecord other : Lists.reverse(front)) {
      // A request may come late. Only this tablet can absorb what is still there now.
      if (!start.equals(other.range().end())
          || !other.surrendered()
          || !host.metadata().isCurrent(other)) {
        throw Failures.unavailable(other + " is not waiting for " + tablet.record());
      }
      start = other.range().start();
      host.clock().advanceTo(other.clockMicros());
    }
    pauseAndFlush();
    // The log may have old writes to the new rows, from when they were served here.
    TabletRecord.Next wider = tablet.record().next().floor(host.log().delivered());
    Lists.reverse(front).forEach(wider::absorb);
    commit(wider, Kind.MERGED, "with " + front.size() + " in front");
    tablet.resume();
  }

  /** Keeps the last piece, and returns the records of the others, which have no owner. */
  public synchronized List<TabletRecord> split(List<Bytes> keys) throws IOException {
    List<RowRange> pieces = PendingSplit.cut(tablet.record().range(), keys);
    if (pieces.size() > 1) {
      pauseAndFlush();
      TabletRecord whole = tablet.record();
      PendingSplit front = new PendingSplit(pieces.subList(0, pieces.size() - 1), whole.stack());
      commit(
          whole.next().narrow(pieces.getLast()).split(front),
          Kind.SPLIT,
          whole.range() + " into " + pieces.size());
      tablet.resume();
    }
    return finishSplit();
  }

  /** Gives a row to each piece of a split that this or an earlier owner committed. */
  public synchronized List<TabletRecord> finishSplit() {
    TabletRecord record = tablet.record();
    if (record.split() == null) {
      return List.of();
    }
    List<TabletRecord> pieces = record.splitPieces();
    host.insist(() -> {
      host.metadata()
          .createIfAbsent(
              pieces, new Event(Kind.CREATED, "by a split on " + host.server().address()));
      return true;
    });
    commit(record.next().split(null), Kind.SPLIT, "finished");
    return pieces;
  }

  /**
   * Records the load as pending, in place of any of the same round, and stays paused until it is
   * resolved. Returns the old stack.
   */
  public synchronized SliceStack prepareLoad(PendingLoad load) throws IOException {
    PendingLoad earlier = tablet.record().load();
    if (earlier == null || !earlier.round().equals(load.round())) {
      pauseAndFlush();
      loadPendingSince = System.nanoTime();
    }
    commit(
        tablet.record().next().load(load),
        load.changesSchema() ? Kind.ALTERED : Kind.LOADED,
        "prepared, with " + load.slices().slices().size() + " slices");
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
      Tablet paused = tablet;
      boolean altered = timestamp.isPresent() && load.changesSchema();
      TableDescriptor table =
          altered ? new Catalog(host.node().zk()).latest(paused.table()) : paused.table();
      if (altered && record.dirtyMicros() == 0 && !record.stack().isEmpty()) {
        next.dirty(host.clock().now());
      }
      if (timestamp.isPresent()) {
        host.clock().advanceTo(timestamp.get());
        next.stack(load.applyTo(record.stack(), table.schema(), timestamp.get()));
        if (!load.overwrite().isEmpty()) {
          next.overwritten(timestamp.get());
        }
      }
      commit(
          next,
          load.changesSchema() ? Kind.ALTERED : Kind.LOADED,
          timestamp.isPresent() ? "committed" : "aborted");
      if (altered) {
        tablet = new Tablet(host, table, paused.record());
        paused.close();
      } else {
        paused.resume();
      }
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

  /** Puts a compaction's output in its inputs' place. False if a split or a load changed them. */
  synchronized boolean replace(List<Slice> inputs, Optional<Slice> output) {
    checkOpen();
    TabletRecord record = tablet.record();
    int groupId = inputs.get(0).groupId();
    List<Slice> group = new ArrayList<>(record.stack().ofGroup(groupId));
    int first = Collections.indexOfSubList(group, inputs);
    if (first < 0) {
      return false;
    }
    group.subList(first, first + inputs.size()).clear();
    output.ifPresent(merged -> group.add(first, merged.clip(record.range())));
    List<Slice> others =
        record.stack().slices().stream().filter(slice -> slice.groupId() != groupId).toList();
    commit(
        record.next().stack(new SliceStack(others).push(group)),
        Kind.COMPACTED,
        inputs.size() + " slices into " + output.map(Slice::fileBytes).orElse(0L) + " bytes");
    return true;
  }

  /** Records a major compaction, after which only time or a newer layer can give the next work. */
  synchronized void markCompacted(long startedMicros, boolean ages, Set<String> written) {
    checkOpen();
    TabletRecord record = tablet.record();
    boolean clean = record.stack().slices().stream().allMatch(s -> written.contains(s.file()));
    commit(
        record.next().dirty(record.stack().isEmpty() || (clean && !ages) ? 0 : startedMicros),
        Kind.COMPACTED,
        "major compaction finished");
  }

  private TabletRecord close(TabletRecord.Next change) {
    TabletRecord record = tablet.record();
    TabletRecord released = change.owner(null).floor(0).at(host.clock().now());
    // If this seems to fail, another server has claimed the tablet already.
    host.insist(() ->
        host.metadata()
            .replace(record, released, new Event(Kind.RELEASED, "by " + host.server().address())));
    tablet.close();
    return released;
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
        commit(
            record.next().stack(stack).floor(frozen.lastSequence()),
            Kind.FLUSHED,
            written.stream().mapToLong(Slice::fileBytes).sum() + " bytes");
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

  private void commit(TabletRecord.Next change, Kind kind, String detail) {
    TabletRecord record = tablet.record();
    TabletRecord next = change.at(host.clock().now());
    if (!host.insist(() -> host.metadata().replace(record, next, new Event(kind, detail)))) {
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
