package dev.ebla.server.metadata;

import com.google.common.collect.Lists;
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
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.Location;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.coordination.Zk;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tablets' records, wherever they live: the root's in ZooKeeper, METADATA's in the root tablet, the
 * rest in METADATA. No write is blind. Each names the record that it replaces, and a change of
 * owner is a write, so a former owner can change nothing.
 */
public final class Metadata {
  private static final String ROOT_NODE = "root-tablet";
  private static final Bytes VERSION = Bytes.utf8("version");
  private static final Bytes TABLET = Bytes.utf8("tablet");
  private static final Bytes ATTEMPT = Bytes.utf8("attempt");

  private final Zk zk;
  private final Connection connection;

  public Metadata(Zk zk, Connection connection) {
    this.zk = zk;
    this.connection = connection;
  }

  public static Optional<TabletRecord> root(Zk zk) {
    zk.catchUp();
    return zk.read(ROOT_NODE).map(node -> TabletRecord.readFrom(node.fields()));
  }

  /** A table's records in key order. They are read one by one, so a split can leave a gap. */
  public List<TabletRecord> tabletsOf(long tableId) {
    if (tableId == MetadataRows.ROOT.id()) {
      return root(zk).stream().toList();
    }
    return scan(MetadataRows.parentOf(tableId), List.of(tableId));
  }

  /** The records of several users' tables, in one scan. */
  public List<TabletRecord> tabletsOf(Collection<Long> userTableIds) {
    return scan(MetadataRows.METADATA, userTableIds);
  }

  /** Whether the records tile a whole table, with no split left to finish. */
  public static boolean isWhole(List<TabletRecord> tablets) {
    Bytes next = Bytes.EMPTY;
    for (TabletRecord tablet : tablets) {
      if (tablet.split() != null || !tablet.range().start().equals(next)) {
        return false;
      }
      next = tablet.range().end();
    }
    return next == null;
  }

  /** Writes the records that have no row yet, and leaves the others. */
  public void createIfAbsent(List<TabletRecord> tablets) {
    List<CompletableFuture<Bytes>> replies = new ArrayList<>();
    for (TabletRecord tablet : tablets) {
      if (tablet.tableId() == MetadataRows.ROOT.id()) {
        zk.change().create(ROOT_NODE, tablet::writeTo).commit();
      } else {
        replies.add(mutateIf(tablet.tableId(), null, rowOf(tablet)));
      }
    }
    replies.forEach(Failures::await);
  }

  /** Whether {@code next} is now the record. Safe to repeat after a failure. */
  public boolean replace(TabletRecord expected, TabletRecord next) {
    if (expected.tableId() == MetadataRows.ROOT.id()) {
      zk.catchUp();
      Zk.Value node = zk.read(ROOT_NODE).orElseThrow();
      return (TabletRecord.readFrom(node.fields()).version() == expected.version()
              && zk.change().set(ROOT_NODE, node.version(), next::writeTo).commit())
          || root(zk).equals(Optional.of(next));
    }
    // A write whose answer was lost is sent again, and then fails against itself.
    return applied(mutateIf(expected.tableId(), expected, rowOf(next)))
        || get(MetadataRows.parentOf(next.tableId()), next.key())
            .map(Metadata::recordOf)
            .equals(Optional.of(next));
  }

  /** Deletes the records that have not changed since they were read. */
  public void deleteIfUnchanged(List<TabletRecord> tablets) {
    tablets.stream()
        .map(
            old -> mutateIf(old.tableId(), old, RowMutation.builder(old.key()).deleteRow().build()))
        .toList()
        .forEach(Failures::await);
  }

  /** The attempt that committed the load of which {@code attempt} is one, if any has. */
  public Optional<LeaseId> winnerOf(LeaseId attempt) {
    return get(MetadataRows.METADATA, loadKey(attempt))
        .flatMap(row -> row.value(MetadataRows.STATE, ATTEMPT))
        .map(value -> LeaseId.parse(value.toUtf8()));
  }

  public void recordWinner(LeaseId attempt) {
    RowMutation row =
        RowMutation.builder(loadKey(attempt))
            .set(MetadataRows.STATE, ATTEMPT, Bytes.utf8(attempt.toString()))
            .build();
    Call firstOnly = new Call.MutateIf(MetadataRows.STATE, ATTEMPT, null, row);
    Failures.await(connection.call(MetadataRows.METADATA, firstOnly));
  }

  /** Forgets the load ids of a table that has been dropped. */
  public void forgetLoads(long tableId) {
    forgetLoads(tableId, winner -> true);
  }

  /** Forgets loads that had no id. Their record only answers a commit whose reply was lost. */
  public void forgetUnnamedLoads(long tableId, long beforeMicros) {
    forgetLoads(
        tableId,
        winner ->
            winner.timestamp() < beforeMicros
                && !LeaseId.parse(winner.value().toUtf8()).isNamedLoad());
  }

  private void forgetLoads(long tableId, Predicate<Cell> chosen) {
    RowSet loads = RowSet.of(RowRange.prefix(MetadataRows.loadKey(tableId, Bytes.EMPTY)));
    for (Row row : rows(MetadataRows.METADATA, loads)) {
      if (chosen.test(row.cells().get(0))) {
        Call delete = new Call.Mutate(RowMutation.builder(row.key()).deleteRow().build());
        Failures.await(connection.call(MetadataRows.METADATA, delete));
      }
    }
  }

  private List<TabletRecord> scan(TableDescriptor parent, Collection<Long> tableIds) {
    RowSet rows =
        new RowSet(tableIds.stream().map(id -> MetadataRows.tabletsFrom(id, Bytes.EMPTY)).toList());
    return rows(parent, rows).stream().map(Metadata::recordOf).toList();
  }

  private List<Row> rows(TableDescriptor table, RowSet rows) {
    return Lists.newArrayList(
        Scan.ofRows(connection, table, rows, Selection.NEWEST, Long.MAX_VALUE));
  }

  private Optional<Row> get(TableDescriptor table, Bytes key) {
    return Failures.await(connection.get(table, key, Selection.NEWEST));
  }

  private CompletableFuture<Bytes> mutateIf(
      long tableId, @Nullable TabletRecord expected, RowMutation change) {
    Bytes version = expected == null ? null : Bytes.ofLong(expected.version());
    return connection.call(
        MetadataRows.parentOf(tableId),
        new Call.MutateIf(MetadataRows.STATE, VERSION, version, change));
  }

  private static boolean applied(CompletableFuture<Bytes> reply) {
    return new ByteReader(Failures.await(reply).sharedArray()).readBoolean();
  }

  private static Bytes loadKey(LeaseId attempt) {
    return MetadataRows.loadKey(attempt.tableId(), Bytes.utf8(attempt.key()));
  }

  private static RowMutation rowOf(TabletRecord tablet) {
    ByteWriter location = new ByteWriter();
    ByteWriter state = new ByteWriter();
    tablet.location().writeTo(location);
    tablet.writeState(state);
    return RowMutation.builder(tablet.key())
        .set(MetadataRows.LOCATION, Bytes.EMPTY, location.toBytes())
        .set(MetadataRows.STATE, TABLET, state.toBytes())
        .set(MetadataRows.STATE, VERSION, Bytes.ofLong(tablet.version()))
        .build();
  }

  private static TabletRecord recordOf(Row row) {
    Location location = Location.readFrom(cell(row, MetadataRows.LOCATION, Bytes.EMPTY));
    return TabletRecord.readState(location, cell(row, MetadataRows.STATE, TABLET));
  }

  private static ByteReader cell(Row row, String family, Bytes qualifier) {
    Bytes value =
        row.value(family, qualifier)
            .orElseThrow(
                () -> new CorruptDataException("METADATA row " + row.key() + " lacks " + family));
    return new ByteReader(value.sharedArray());
  }
}
