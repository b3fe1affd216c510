package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Alteration;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives live tables a new schema, and with it new slices: alters and restores. Each is one {@link
 * CommitRound} of all tablets. Those of one table exclude each other, also while an alter rewrites
 * files, during which it leaves the table's turn to others.
 */
final class Alters {
  private static final Logger LOG = LoggerFactory.getLogger(Alters.class);

  private final MasterState master;
  private final Loads loads;
  private final Map<Long, Lock> locks = new ConcurrentHashMap<>();

  Alters(MasterState master, Loads loads) {
    this.master = master;
    this.loads = loads;
  }

  /** Fails with CONFLICT unless the table's schema is still that of {@code expected}. */
  TableDescriptor alter(TableDescriptor expected, TableSchema wanted, String requestId)
      throws IOException, InterruptedException {
    LeaseId attempt = LeaseId.ofRequest(expected.id(), LeaseId.Kind.ALTER, requestId);
    return once(
        attempt,
        Bytes.EMPTY,
        table -> {
          TableSchema old = Alteration.running(table.schema());
          if (!old.equals(Alteration.running(expected.schema()))) {
            throw new EblaException(Code.CONFLICT, "the table has been altered meanwhile");
          }
          Alteration plan = new Alteration(old, wanted);
          if (plan.rewrites()) {
            rewrite(attempt, table, plan);
          } else if (!plan.result().equals(old)) {
            setSchema(attempt, micros -> plan.result());
          }
          LOG.info("Altered table {}", table.name());
        });
  }

  /** Puts the schema and rows of a snapshot back into the live table that it was taken of. */
  void restore(LeaseId snapshot, String requestId) throws IOException, InterruptedException {
    LeaseId attempt = LeaseId.ofRequest(snapshot.tableId(), LeaseId.Kind.RESTORE, requestId);
    Snapshots snapshots = new Snapshots(master);
    Snapshots.Held held = snapshots.holdCopy(snapshot);
    try {
      Manifest manifest = held.manifest();
      TableSchema earlier = manifest.table().schema();
      once(
          attempt,
          Bytes.ofLong(manifest.nowMicros()),
          table -> {
            TableSchema schema = Alteration.restored(earlier, table.schema());
            SliceStack slices = regrouped(manifest, schema);
            TabletCalls.persist(() ->
                loads.commitOnce(
                    attempt, slices, RowSet.ALL, round -> round.decide(micros -> schema)));
            LOG.info("Restored table {} from {}", table.name(), snapshot);
          });
    } finally {
      master.leases().end(held.id());
    }
  }

  /** Undoes what an alter that was cut short has left, unless one is at work. */
  void undoInterrupted(long tableId) throws IOException, InterruptedException {
    Lock lock = lockOf(tableId);
    if (lock.tryLock()) {
      try {
        cleanUp(tableId);
      } finally {
        lock.unlock();
      }
    }
  }

  private interface Work {
    void on(TableDescriptor table) throws IOException, InterruptedException;
  }

  /**
   * Does the work under the attempt's lease, unless a round of the attempt has committed before.
   */
  private TableDescriptor once(LeaseId attempt, Bytes note, Work work)
      throws IOException, InterruptedException {
    long tableId = attempt.tableId();
    Lock lock = lockOf(tableId);
    lock.lockInterruptibly();
    try {
      loads.finishRounds(tableId);
      if (new CommittedLoads(master).winnerOf(attempt).isEmpty()) {
        TableDescriptor table = master.catalog().requireLive(tableId);
        master.leases().grant(attempt, master.limits().lease(), note);
        try {
          work.on(table);
        } catch (IOException | EblaException e) {
          if (!master.decisions().hasCommitted(attempt)) {
            cleanUp(tableId);
            throw e;
          }
          LOG.warn("{} has committed, but has not reached every tablet yet", attempt, e);
          return master.catalog().requireLive(tableId);
        }
        cleanUp(tableId);
      }
      return master.catalog().requireLive(tableId);
    } finally {
      lock.unlock();
    }
  }

  private void rewrite(LeaseId attempt, TableDescriptor table, Alteration plan)
      throws IOException, InterruptedException {
    if (plan.stopsClocks()) {
      setSchema(step(table.id()), micros -> plan.stopped(table.schema(), micros));
    }
    TableDescriptor target = new TableDescriptor(table.id(), table.name(), plan.result());
    try (Rewrite rewrite = new Rewrite(master, attempt, target)) {
      rewrite.catchUp();
      TabletCalls.persist(() -> {
        if (new CommittedLoads(master).winnerOf(attempt).isEmpty()) {
          rewrite.catchUp();
        }
        loads.commitOnce(
            attempt,
            SliceStack.EMPTY,
            RowSet.NONE,
            round -> {
              // Its files are safe from the collector for as long as the lease lasts.
              master.leases().renew(attempt, master.limits().lease());
              round.amend(rewrite.slicesFor(round.paused()));
              round.decide(micros -> target.schema());
            });
      });
    }
  }

  private void setSchema(LeaseId attempt, LongFunction<TableSchema> schema) {
    TabletCalls.persist(() ->
        loads.commitOnce(attempt, SliceStack.EMPTY, RowSet.NONE, round -> round.decide(schema)));
  }

  /** Lets go of rewritten files, and starts any clock that is stopped. */
  private void cleanUp(long tableId) throws IOException, InterruptedException {
    loads.finishRounds(tableId);
    for (LeaseId lease : master.leases().all()) {
      if (lease.tableId() == tableId && lease.changesSchema()) {
        master.leases().end(lease);
      }
    }
    master
        .catalog()
        .byId(tableId)
        .filter(listing -> Tables.isLive(listing) && isStopped(listing.table()))
        .ifPresent(listing ->
            setSchema(step(tableId), micros -> Alteration.running(listing.table().schema())));
  }

  static boolean isStopped(TableDescriptor table) {
    return !Alteration.running(table.schema()).equals(table.schema());
  }

  private Lock lockOf(long tableId) {
    return locks.computeIfAbsent(tableId, id -> new ReentrantLock(true));
  }

  private static LeaseId step(long tableId) {
    return LeaseId.ofRequest(tableId, LeaseId.Kind.ALTER, LeaseId.randomHex());
  }

  /** The manifest's slices, under the ids that its groups have in {@code schema}. */
  private static SliceStack regrouped(Manifest manifest, TableSchema schema) {
    List<Slice> slices = new ArrayList<>();
    for (int i = 0; i < schema.groups().size(); i++) {
      int from = manifest.table().schema().groups().get(i).id();
      int to = schema.groups().get(i).id();
      for (Manifest.Tablet tablet : manifest.tablets()) {
        tablet.stack().ofGroup(from).forEach(slice -> slices.add(slice.withGroupId(to)));
      }
    }
    return new SliceStack(slices);
  }
}
