package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.BeginLoadReply;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Folders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Attempts at loads, from their staging folders to their commit. */
final class Loads {
  private static final Logger LOG = LoggerFactory.getLogger(Loads.class);

  private final MasterState master;

  Loads(MasterState master) {
    this.master = master;
  }

  BeginLoadReply begin(long tableId, String loadId) throws IOException, InterruptedException {
    return master.inTurn(
        tableId,
        () -> {
          master.catalog().requireLive(tableId);
          finishRounds(tableId);
          LeaseId attempt = LeaseId.ofLoad(tableId, loadId);
          BeginLoadReply reply =
              BeginLoadReply.newBuilder()
                  .setAttemptId(attempt.toString())
                  .setRoot(master.folders().root().toUri().toString())
                  .setStagingFolder(Folders.staging(attempt))
                  .setTableIsEmpty(isEmpty(tableId))
                  .setAlreadyCommitted(master.metadata().winnerOf(attempt).isPresent())
                  .build();
          // A staging folder without a lease is garbage, so the lease comes first.
          master.leases().grant(attempt, master.limits().lease());
          new Staging(master.folders(), attempt).create();
          return reply;
        });
  }

  /** Whether it is this attempt that has committed the load, now or before. */
  boolean commit(LeaseId attempt, SliceStack staged, RowSet overwrite)
      throws IOException, InterruptedException {
    if (attempt.kind() != LeaseId.Kind.LOAD) {
      throw new IllegalArgumentException(attempt + " is not an attempt at a load");
    }
    try {
      return commitAndFinish(attempt, staged, overwrite);
    } catch (IOException | EblaException e) {
      if (!master.decisions().hasCommitted(attempt)) {
        throw e;
      }
      // No tablet serves again before it has applied the load, and the janitor sees to the rest.
      LOG.warn("Load {} has committed, but has not reached every tablet yet", attempt, e);
      return true;
    }
  }

  private boolean commitAndFinish(LeaseId attempt, SliceStack staged, RowSet overwrite)
      throws IOException, InterruptedException {
    return master.inTurn(
        attempt.tableId(),
        () -> {
          TableDescriptor table = master.catalog().requireLive(attempt.tableId());
          finishRounds(table.id());
          Optional<LeaseId> winner = master.metadata().winnerOf(attempt);
          if (winner.isPresent()) {
            end(attempt);
            return winner.get().equals(attempt);
          }
          master.leases().renew(attempt, master.limits().lease());
          SliceStack slices = new Staging(master.folders(), attempt).take(table, staged);
          TabletCalls.patiently(() -> tryRound(table, attempt, slices, overwrite));
          LOG.info("Committed load {} to table {}", attempt, table.name());
          return true;
        });
  }

  /** Files that a commit has taken are the collector's to judge, so a committed load is safe. */
  void abort(LeaseId attempt) throws IOException, InterruptedException {
    master.inTurn(attempt.tableId(), () -> end(attempt));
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

  private boolean tryRound(
      TableDescriptor table, LeaseId attempt, SliceStack slices, RowSet overwrite) {
    try {
      // The last round may have committed and failed only afterwards.
      finishRounds(table.id());
      if (master.metadata().winnerOf(attempt).isEmpty()) {
        CommitRound round = new CommitRound(master, table, attempt, slices, overwrite);
        try {
          round.prepare(round.flushParticipants());
          round.decide();
        } finally {
          round.finish();
        }
      }
      return true;
    } catch (IOException e) {
      throw Failures.of(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.of(e);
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
}
