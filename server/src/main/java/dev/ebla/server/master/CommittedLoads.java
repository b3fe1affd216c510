package dev.ebla.server.master;

import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.internal.Scan;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.coordination.LeaseId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The rows of METADATA that say which attempt has committed a load, an alter or a restore. Each has
 * one cell, whose timestamp is the commit's and whose value is the attempt, a space and the load
 * id.
 */
final class CommittedLoads {
  private static final Bytes ATTEMPT = Bytes.utf8("attempt");

  private final Connection connection;

  record Commit(LeaseId attempt, String loadId, long micros) {}

  CommittedLoads(MasterState master) {
    this.connection = master.node().connection();
  }

  /** The attempt that committed the load of which {@code attempt} is one, if any has. */
  Optional<LeaseId> winnerOf(LeaseId attempt) {
    return Failures.await(connection.get(MetadataRows.METADATA, keyOf(attempt), Selection.NEWEST))
        .map(row -> commitIn(row).attempt());
  }

  /** The first record of a load stands. */
  void record(Commit commit) {
    RowMutation row =
        RowMutation.builder(keyOf(commit.attempt()))
            .set(
                MetadataRows.STATE,
                ATTEMPT,
                commit.micros(),
                Bytes.utf8(commit.attempt() + " " + commit.loadId()))
            .build();
    Call firstOnly = new Call.MutateIf(MetadataRows.STATE, ATTEMPT, null, row);
    Failures.await(connection.call(MetadataRows.METADATA, firstOnly));
  }

  List<Commit> of(long tableId) {
    RowSet rows = RowSet.of(RowRange.prefix(MetadataRows.loadKey(tableId, Bytes.EMPTY)));
    List<Commit> commits = new ArrayList<>();
    Scan.ofRows(connection, MetadataRows.METADATA, rows, Selection.NEWEST, Long.MAX_VALUE)
        .forEachRemaining(row -> commits.add(commitIn(row)));
    return commits;
  }

  /** Forgets what had no id. Its record only answers a repeat whose first reply was lost. */
  void forgetUnnamed(long tableId, long beforeMicros) {
    forget(tableId, commit -> commit.micros() < beforeMicros && !commit.attempt().isNamedLoad());
  }

  /** Forgets the loads that a restore has undone, so that their ids can load again. */
  void forgetBetween(long tableId, long afterMicros, long beforeMicros) {
    forget(
        tableId,
        commit ->
            commit.attempt().isNamedLoad()
                && afterMicros < commit.micros()
                && commit.micros() < beforeMicros);
  }

  private void forget(long tableId, Predicate<Commit> chosen) {
    for (Commit commit : of(tableId)) {
      if (chosen.test(commit)) {
        RowMutation delete = RowMutation.builder(keyOf(commit.attempt())).deleteRow().build();
        Failures.await(connection.call(MetadataRows.METADATA, new Call.Mutate(delete)));
      }
    }
  }

  private static Commit commitIn(Row row) {
    Cell cell = row.cells().get(0);
    String[] parts = cell.value().toUtf8().split(" ", 2);
    return new Commit(LeaseId.parse(parts[0]), parts[1], cell.timestamp());
  }

  private static Bytes keyOf(LeaseId attempt) {
    return MetadataRows.loadKey(attempt.tableId(), Bytes.utf8(attempt.key()));
  }
}
