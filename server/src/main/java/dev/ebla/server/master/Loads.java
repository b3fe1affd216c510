package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Alteration;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.BeginLoadReply;
import dev.ebla.protocol.wire.LoadList;
import dev.ebla.protocol.wire.LoadSummary;
import dev.ebla.protocol.wire.TableState;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Folders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Attempts at loads, from their staging folders to their commit. */
final class Loads {
  private static final Logger LOG = LoggerFactory.getLogger(Loads.class);

  private static final int LOAD_ID_BYTES = 1024;

  private final MasterState master;
  private final CommittedLoads committed;
  private final Map<Long, String> stamps = new ConcurrentHashMap<>();

  Loads(MasterState master) {
    this.master = master;
    this.committed = new CommittedLoads(master);
  }

  BeginLoadReply begin(long tableId, String loadId) throws IOException, InterruptedException {
    Limits.check("a load id", Bytes.utf8(loadId).size(), LOAD_ID_BYTES);
    return master.inTurn(
        tableId,
        () -> {
          TableDescriptor table = master.catalog().requireLive(tableId);
          finishRounds(tableId);
          LeaseId attempt = LeaseId.ofLoad(tableId, loadId);
          BeginLoadReply reply =
              BeginLoadReply.newBuilder()
                  .setAttemptId(attempt.toString())
                  .setTable(Packing.packTable(table))
                  .setRoot(master.folders().root().toUri().toString())
                  .setStagingFolder(Folders.staging(attempt))
                  .setTableIsEmpty(isEmpty(tableId))
                  .setAlreadyCommitted(committed.winnerOf(attempt).isPresent())
                  .build();
          // A staging folder without a lease is garbage, so the lease comes first.
          LoadNote note =
              new LoadNote(loadId, master.node().clock().next(), table.schema().families());
          master.leases().grant(attempt, master.limits().lease(), note.encode());
          new Staging(master.folders(), attempt).create();
          return reply;
        });
  }

  /** Whether it is this attempt that has committed the load, now or before. */
  boolean commit(LeaseId attempt, SliceStack staged, RowSet overwrite, boolean undoable)
      throws IOException, InterruptedException {
    if (attempt.kind() != LeaseId.Kind.LOAD) {
      throw new IllegalArgumentException(attempt + " is not an attempt at a load");
    }
    try {
      return commitAndFinish(attempt, staged, overwrite, round -> round.decideLoad(undoable));
    } catch (IOException | EblaException e) {
      if (!master.decisions().hasCommitted(attempt)) {
        throw e;
      }
      // No tablet serves again before it has applied the load, and the janitor sees to the rest.
      LOG.warn("Load {} has committed, but has not reached every tablet yet", attempt, e);
      return true;
    }
  }

  private boolean commitAndFinish(
      LeaseId attempt, SliceStack staged, RowSet overwrite, Decider decider)
      throws IOException, InterruptedException {
    return master.inTurn(
        attempt.tableId(),
        () -> {
          TableDescriptor table = master.catalog().requireLive(attempt.tableId());
          finishRounds(table.id());
          Optional<LeaseId> winner = committed.winnerOf(attempt);
          if (winner.isPresent()) {
            end(attempt);
            return winner.get().equals(attempt);
          }
          master.leases().renew(attempt, master.limits().lease());
          if (!staged.isEmpty()) {
            checkNotAltered(attempt, table);
          }
          SliceStack slices = new Staging(master.folders(), attempt).take(table, staged);
          TabletCalls.persist(() -> commitOnce(attempt, slices, overwrite, decider));
          LOG.info("Committed load {} to table {}", attempt, table.name());
          return true;
        });
  }

  /** Files that a commit has taken are the collector's to judge, so a committed load is safe. */
  void abort(LeaseId attempt) throws IOException, InterruptedException {
    master.inTurn(
        attempt.tableId(), () -> master.decisions().hasCommitted(attempt) || end(attempt));
  }

  /** The committed loads that have ids, and the attempts that hold a lease; oldest first. */
  LoadList list(long tableId) throws IOException, InterruptedException {
    List<LoadSummary> loads = new ArrayList<>();
    master.inTurn(
        tableId,
        () -> {
          finishRounds(master.catalog().requireLive(tableId).id());
          for (CommittedLoads.Commit commit : committed.of(tableId)) {
            if (commit.attempt().isNamedLoad()) {
              loads.add(summary(commit.loadId(), true, commit.micros()));
            }
          }
          for (LeaseId lease : master.leases().all()) {
            if (lease.tableId() == tableId) {
              LoadNote.of(master, lease)
                  .ifPresent(note -> loads.add(summary(note.loadId(), false, note.begunMicros())));
            }
          }
          return true;
        });
    loads.sort(Comparator.comparingLong(LoadSummary::getMicros));
    return LoadList.newBuilder().addAllLoads(loads).build();
  }

  /** If two calls give the same stamp, nothing was committed between them. */
  TableState state(long tableId) throws IOException, InterruptedException {
    return master.inTurn(
        tableId,
        () ->
            TableState.newBuilder()
                .setTable(Packing.packTable(master.catalog().requireLive(tableId)))
                .setStamp(stamps.computeIfAbsent(tableId, id -> LeaseId.randomHex()))
                .setClockMicros(master.node().clock().now())
                .setRoot(master.folders().root().toUri().toString())
                .build());
  }

  /** Ends the rounds that an earlier call or master left. Returns how many there were. */
  int finishRounds(long tableId) throws IOException, InterruptedException {
    return master.inTurn(
        tableId,
        () -> {
          List<Decisions.Round> rounds = new ArrayList<>(master.decisions().all());
          rounds.removeIf(round -> round.attempt().tableId() != tableId);
          for (Decisions.Round round : rounds) {
            CommitRound.finish(master, round);
          }
          return rounds.size();
        });
  }

  /** What is done while a round's tablets are paused. It ends with the decision. */
  interface Decider {
    void decide(CommitRound round) throws IOException;
  }

  /** Tries one round, unless an earlier one has committed and failed only afterwards. */
  void commitOnce(LeaseId attempt, SliceStack slices, RowSet overwrite, Decider decider)
      throws IOException, InterruptedException {
    master.inTurn(
        attempt.tableId(),
        () -> {
          TableDescriptor table = master.catalog().requireLive(attempt.tableId());
          finishRounds(table.id());
          if (committed.winnerOf(attempt).isEmpty()) {
            stamps.remove(table.id());
            CommitRound round = new CommitRound(master, table, attempt, slices, overwrite);
            try {
              round.prepare(round.flushParticipants());
              decider.decide(round);
            } finally {
              round.finish();
            }
          }
          return true;
        });
  }

  private void checkNotAltered(LeaseId attempt, TableDescriptor table) {
    if (!Alteration.stillFits(
        LoadNote.of(master, attempt).orElseThrow().families(), table.schema())) {
      throw new EblaException(
          EblaException.Code.CONFLICT,
          "nothing was loaded: table '%s' was restored, or its rules or locality groups were altered, during the load; run it again"
              .formatted(table.name()));
    }
  }

  private boolean end(LeaseId attempt) throws IOException {
    master.leases().end(attempt);
    new Staging(master.folders(), attempt).delete();
    return true;
  }

  private boolean isEmpty(long tableId) {
    return master.metadata().tabletsOf(tableId).stream().allMatch(t -> t.stack().isEmpty())
        && new TabletCalls(master)
            .flush(tableId, tablet -> true).stream()
                .allMatch(t -> SliceStack.readFrom(Packing.reader(t.reply().getStack())).isEmpty());
  }

  private static LoadSummary summary(String id, boolean committed, long micros) {
    return LoadSummary.newBuilder().setId(id).setCommitted(committed).setMicros(micros).build();
  }
}
