package dev.ebla.server.tablet;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.commitlog.CommitLog;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.CollectedVersions;
import dev.ebla.storage.merge.TabletView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A tablet's reads and writes. No method here waits for I/O, except {@link #pause}.
 *
 * <p>An edit gets its timestamp and its place in the log under this object's monitor. It reaches
 * the memtable on the log's thread, once it is synced, so readers never see what a crash could
 * lose. A write that must read first queues on its row, and later writes of that row queue too.
 */
public final class Tablet {
  /** A memtable that takes no more edits, and the first and last log records that it has. */
  record Frozen(Memtable memtable, long firstSequence, long lastSequence) {}

  private enum State {
    SERVING,
    PAUSED,
    CLOSED
  }

  private static final long NONE = Long.MAX_VALUE;

  private final TabletHost host;
  private final TableDescriptor table;

  // All are written under this object's monitor. The volatile ones are read without it.
  private volatile State state;
  private volatile Layers layers;
  private final Map<Bytes, CompletableFuture<?>> lastInRowQueue = new HashMap<>();
  private CompletableFuture<Boolean> lastAppend = CompletableFuture.completedFuture(true);
  private long firstSequence = NONE;
  private long lastSequence;
  private @Nullable Frozen frozen;

  Tablet(TabletHost host, TableDescriptor table, TabletRecord record) {
    this.host = host;
    this.table = table;
    this.layers = new Layers(record, List.of(new Memtable()), host.pins().pin(record.stack()));
    this.state = record.load() == null ? State.SERVING : State.PAUSED;
  }

  public TableDescriptor table() {
    return table;
  }

  public TabletRecord record() {
    return layers.record();
  }

  /** Throws UNAVAILABLE or BUSY unless {@code row} is being served here. */
  public Reading read(Bytes row) {
    long clock = host.clock().now();
    checkServing();
    Layers current = share();
    if (!current.record().range().contains(row)) {
      current.close();
      throw notHere();
    }
    return new Reading(table.schema(), current, clock);
  }

  /** Completes once the mutation is synced and can be read. */
  public CompletableFuture<?> write(RowMutation mutation) {
    boolean readsFirst = CollectedVersions.couldBeUncovered(table.schema(), mutation);
    Bytes row = mutation.row();
    synchronized (this) {
      if (readsFirst || (!lastInRowQueue.isEmpty() && lastInRowQueue.containsKey(row))) {
        return transact(row, view -> new Transaction.Outcome<>(mutation, true));
      }
      admit(row);
      return append(mutation);
    }
  }

  /**
   * Runs a transaction between the row's earlier writes and its later ones, and completes once what
   * it wrote is synced. If this method throws, nothing was written.
   */
  public synchronized <T> CompletableFuture<T> transact(Bytes row, Transaction<T> transaction) {
    admit(row);
    CompletableFuture<T> turn =
        lastInRowQueue
            .getOrDefault(row, lastAppend)
            .handle((result, failure) -> true)
            .thenComposeAsync(_ -> readThenAppend(transaction), host.readers());
    lastInRowQueue.put(row, turn);
    return turn.whenComplete((result, failure) -> leaveQueue(row, turn));
  }

  public long memtableBytes() {
    return layers.memtables().stream().mapToLong(Memtable::bytes).sum();
  }

  /** The oldest log record that only a memtable holds, or {@code Long.MAX_VALUE}. */
  public synchronized long oldestUnflushed() {
    return frozen == null ? firstSequence : frozen.firstSequence();
  }

  /** Turns away new reads and writes, and waits for the writes that were let in. */
  void pause() {
    List<CompletableFuture<?>> admitted;
    synchronized (this) {
      state = State.PAUSED;
      admitted = new ArrayList<>(lastInRowQueue.values());
      admitted.add(lastAppend);
    }
    admitted.forEach(write -> Failures.await(write.handle((result, failure) -> true)));
  }

  synchronized void resume() {
    state = State.SERVING;
  }

  /** Call once, when paused and flushed. */
  synchronized void close() {
    state = State.CLOSED;
    layers.close();
  }

  boolean isClosed() {
    return state == State.CLOSED;
  }

  /** The current layers, which the caller must close. */
  Layers share() {
    while (true) {
      Layers current = layers;
      if (current.pin().tryShare()) {
        return current;
      }
      if (isClosed()) {
        throw notHere();
      }
    }
  }

  /** The memtable that a failed flush left, if there is one. */
  synchronized @Nullable Frozen frozen() {
    return frozen;
  }

  /** Starts a new memtable. Null if the old one is empty. None may be frozen already. */
  synchronized @Nullable Frozen freeze() {
    if (firstSequence != NONE) {
      Memtable full = layers.memtables().get(0);
      frozen = new Frozen(full, firstSequence, lastSequence);
      firstSequence = NONE;
      layers = new Layers(layers.record(), List.of(new Memtable(), full), layers.pin());
    }
    return frozen;
  }

  /** Shows a record that METADATA has accepted, and drops a memtable that its floor covers. */
  void install(TabletRecord record) {
    Layers old;
    synchronized (this) {
      old = layers;
      List<Memtable> memtables = old.memtables();
      if (frozen != null && record.floor() >= frozen.lastSequence()) {
        host.memtableBytes().addAndGet(-frozen.memtable().bytes());
        memtables = List.of(memtables.get(0));
        frozen = null;
      }
      layers = new Layers(record, memtables, host.pins().pin(record.stack()));
    }
    old.close();
  }

  private void admit(Bytes row) {
    checkServing();
    if (!record().range().contains(row)) {
      throw notHere();
    }
  }

  private <T> CompletableFuture<T> readThenAppend(Transaction<T> transaction) {
    try (Reading reading = new Reading(table.schema(), share(), host.clock().next())) {
      TabletView view = reading.view(host.store());
      Transaction.Outcome<T> outcome = transaction.decide(view);
      RowMutation mutation = outcome.mutation();
      return mutation.mutations().isEmpty() && !mutation.upsert()
          ? CompletableFuture.completedFuture(outcome.result())
          : append(CollectedVersions.guard(view, mutation)).thenApply(synced -> outcome.result());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void leaveQueue(Bytes row, CompletableFuture<?> turn) {
    lastInRowQueue.remove(row, turn);
  }

  private synchronized CompletableFuture<Boolean> append(RowMutation mutation) {
    long now = host.clock().next();
    Append append = new Append(RowEdit.of(table.schema(), mutation, now));
    try {
      host.log().append(table.id(), now, append.edit, append);
    } catch (IOException e) {
      throw logFailed(e);
    }
    lastAppend = append.done;
    return append.done;
  }

  private synchronized void apply(RowEdit edit, long sequence) {
    Memtable memtable = layers.memtables().get(0);
    long before = memtable.bytes();
    memtable.apply(edit, table.schema());
    host.memtableBytes().addAndGet(memtable.bytes() - before);
    firstSequence = Math.min(firstSequence, sequence);
    lastSequence = sequence;
  }

  private void checkServing() {
    State now = state;
    if (now == State.PAUSED) {
      throw new EblaException(Code.BUSY, name() + " is paused for a load, a split or a move");
    }
    if (now == State.CLOSED) {
      throw notHere();
    }
  }

  private EblaException notHere() {
    return Failures.unavailable(name() + " no longer serves the row");
  }

  private String name() {
    return "tablet " + record().range() + " of table '" + table.name() + "'";
  }

  /** The server stops with its log, so the client should try the tablet's next server. */
  private static EblaException logFailed(IOException cause) {
    return new EblaException(Code.UNAVAILABLE, String.valueOf(cause.getMessage()), cause);
  }

  private final class Append implements CommitLog.Listener {
    final RowEdit edit;
    final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Append(RowEdit edit) {
      this.edit = edit;
    }

    @Override
    public void synced(long sequence) {
      apply(edit, sequence);
      done.complete(true);
    }

    @Override
    public void failed(IOException cause) {
      done.completeExceptionally(logFailed(cause));
    }
  }
}
