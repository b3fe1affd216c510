package dev.ebla.server.master;

import dev.ebla.client.SnapshotInfo.Cause;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Alteration;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.FlushedTablet;
import dev.ebla.protocol.wire.PrepareLoadRequest;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.coordination.Zk;
import dev.ebla.server.metadata.PendingLoad;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * One try at committing a load, an alter or a restore, in the table's turn. Its steps run in the
 * order given here. The master may die between any two: until {@link #decide} the load is undone,
 * and after it finished, by the next master or by the tablet servers themselves.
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

  /**
   * The tablets that the round changes. They are flushed now, so that their pause is short. All
   * take part in an overwrite: its automatic snapshot is of the whole table, and a later scan that
   * began on a server whose clock is behind would take the overwrite for one that came between.
   */
  List<TabletRecord> flushParticipants() {
    RowSet rows =
        load.changesSchema() || !load.overwrite().isEmpty()
            ? RowSet.ALL
            : new RowSet(load.slices().slices().stream().map(Slice::range).toList());
    return calls.flush(table.id(), TabletCalls.overlapping(rows)).stream()
        .map(TabletCalls.Answer::tablet)
        .toList();
  }

  /** Never repeated in a round: a late copy could make a tablet apply the load twice. */
  void prepare(List<TabletRecord> tablets) {
    prepared.addAll(send(tablets, load));
  }

  /** The participants as they stand in their pause. */
  Manifest paused() {
    return new Snapshots(master).manifestOf(table, prepared);
  }

  /** Gives the paused tablets slices that could not be known before they paused. */
  void amend(SliceStack slices) {
    send(
        prepared.stream().map(TabletCalls.Answer::tablet).toList(),
        new PendingLoad(load.round(), slices, load.overwrite()));
  }

  /** The one write that commits. Throws if a tablet has tired of waiting and aborted the round. */
  void decide() throws IOException {
    decideLoad(true);
  }

  /** Unless it is {@code undoable}, an overwrite leaves no automatic snapshot. */
  void decideLoad(boolean undoable) throws IOException {
    commit(undoable, false, micros -> master.zk().change());
  }

  /** The same write gives the table a schema, which may depend on the commit's time. */
  void decide(LongFunction<TableSchema> schema) throws IOException {
    commit(
        true,
        Alteration.removesCells(table.schema(), schema.apply(0)),
        micros -> master.catalog().setSchema(table.id(), schema.apply(micros)));
  }

  private void commit(boolean undoable, boolean removesCells, LongFunction<Zk.Change> alongside)
      throws IOException {
    Manifest before = paused();
    if (load.round().attempt().kind() == LeaseId.Kind.RESTORE) {
      new Snapshots(master).keepForUndo(undoOf(load.round()), Cause.RESTORE, before);
    } else if (removesCells) {
      new Snapshots(master).keepForUndo(undoOf(load.round()), Cause.ALTER, before);
    } else if (undoable && before.tablets().stream().anyMatch(this::losesRows)) {
      new Snapshots(master).keepForUndo(undoOf(load.round()), Cause.OVERWRITE, before);
    }
    long micros = master.node().clock().next();
    if (!master.decisions().commit(load.round(), micros, alongside.apply(micros))) {
      throw Failures.unavailable("the tablets were paused for longer than 'load.max-pause'");
    }
  }

  private boolean losesRows(Manifest.Tablet tablet) {
    return !tablet.stack().without(load.overwrite()).equals(tablet.stack());
  }

  private List<TabletCalls.Answer<FlushedTablet>> send(
      List<TabletRecord> tablets, PendingLoad pending) {
    return calls.once(
        tablets,
        (server, id, tablet) ->
            server.prepareLoad(
                PrepareLoadRequest.newBuilder()
                    .setTablet(id)
                    .setLoad(Packing.pack(pending.clip(tablet.range())::writeTo))
                    .build()));
  }

  void finish() throws IOException {
    finish(master, load.round());
  }

  /** Aborts a round unless it has committed, and takes it to its end. It is safe to repeat. */
  static void finish(MasterState master, Decisions.Round round) throws IOException {
    LeaseId attempt = round.attempt();
    Optional<Long> timestamp = master.decisions().settle(round);
    boolean committed = timestamp.isPresent();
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
        forgetUndoneLoads(master, attempt, timestamp.get());
        String loadId = LoadNote.of(master, attempt).map(LoadNote::loadId).orElse("");
        new CommittedLoads(master)
            .record(new CommittedLoads.Commit(attempt, loadId, timestamp.get()));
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

  /** A load that a restore has taken out of the table can be run again under its id. */
  private static void forgetUndoneLoads(MasterState master, LeaseId attempt, long micros) {
    if (attempt.kind() == LeaseId.Kind.RESTORE) {
      master
          .leases()
          .noteOf(attempt)
          .ifPresent(taken ->
              new CommittedLoads(master).forgetBetween(attempt.tableId(), taken.toLong(), micros));
    }
  }

  private static LeaseId undoOf(Decisions.Round round) {
    return new LeaseId(round.attempt().tableId(), LeaseId.Kind.OVERWRITE, "0", round.nonce());
  }
}
