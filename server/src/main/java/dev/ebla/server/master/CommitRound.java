package dev.ebla.server.master;

import dev.ebla.client.internal.Failures;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.FlushedTablet;
import dev.ebla.protocol.wire.PrepareLoadRequest;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.metadata.PendingLoad;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One try at committing a load, in the table's turn. Its steps run in the order given here. The
 * master may die between any two: until {@link #decide} the load is undone, and after it finished,
 * by the next master or by the tablet servers themselves.
 */
final class CommitRound {
  private final MasterState master;
  private final TabletCalls calls;
  private final TableDescriptor table;
  private final PendingLoad load;
  private final List<TabletCalls.Answer<FlushedTablet>> prepared = new ArrayList<>();

  /** Records the intent. */
  CommitRound(
      MasterState master,
      TableDescriptor table,
      LeaseId attempt,
      SliceStack slices,
      RowSet overwrite) {
    this.master = master;
    this.calls = new TabletCalls(master);
    this.table = table;
    this.load = new PendingLoad(master.decisions().begin(attempt), slices, overwrite);
  }

  /** The tablets that the load changes. They are flushed now, so that their pause is short. */
  List<TabletRecord> flushParticipants() {
    List<RowRange> loaded = load.slices().slices().stream().map(Slice::range).toList();
    RowSet rows = new RowSet(loaded).union(load.overwrite());
    return calls.flush(table.id(), TabletCalls.overlapping(rows)).stream()
        .map(TabletCalls.Answer::tablet)
        .toList();
  }

  /** Never repeated in a round: a late copy could make a tablet apply the load twice. */
  void prepare(List<TabletRecord> tablets) {
    prepared.addAll(
        calls.once(
            tablets,
            (server, id, tablet) ->
                server.prepareLoad(
                    PrepareLoadRequest.newBuilder()
                        .setTablet(id)
                        .setLoad(Packing.pack(load.clip(tablet.range())::writeTo))
                        .build())));
  }

  /** The one write that commits. Throws if a tablet has tired of waiting and aborted the round. */
  void decide() throws IOException {
    Snapshots snapshots = new Snapshots(master);
    Manifest before = snapshots.manifestOf(table, prepared);
    if (!load.overwrite().isEmpty()) {
      snapshots.keepForUndo(undoOf(load.round()), before);
    }
    master.node().clock().advanceTo(before.nowMicros());
    if (!master.decisions().commit(load.round(), master.node().clock().next())) {
      throw Failures.unavailable("the load's tablets were paused for longer than 'load.max-pause'");
    }
  }

  void finish() throws IOException {
    finish(master, load.round());
  }

  /** Aborts a round unless it has committed, and takes it to its end. It is safe to repeat. */
  static void finish(MasterState master, Decisions.Round round) throws IOException {
    LeaseId attempt = round.attempt();
    boolean committed = master.decisions().settle(round).isPresent();
    if (!committed) {
      master.leases().end(undoOf(round));
    }
    Optional<Catalog.Listing> table = master.catalog().byId(attempt.tableId());
    if (table.filter(Tables::isLive).isPresent()) {
      new TabletCalls(master)
          .onEach(
              attempt.tableId(),
              tablet -> tablet.load() != null && tablet.load().round().equals(round),
              (server, id, tablet) -> server.resolveLoad(id));
      if (committed) {
        master.metadata().recordWinner(attempt);
      }
    } else if (table.isPresent()) {
      return; // its tablets will ask for the decision as they are released
    }
    if (committed) {
      master.leases().end(attempt);
      new Staging(master.folders(), attempt).delete();
      master.decisions().forget(round);
    }
  }

  private static LeaseId undoOf(Decisions.Round round) {
    return new LeaseId(round.attempt().tableId(), LeaseId.Kind.OVERWRITE, "0", round.nonce());
  }
}
