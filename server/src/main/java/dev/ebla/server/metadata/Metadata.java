package dev.ebla.server.metadata;

import com.google.common.collect.Lists;
import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.internal.Scan;
import dev.ebla.model.Bytes;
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
import dev.ebla.server.coordination.Zk;
import dev.ebla.server.metadata.Event.Kind;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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

  private static final Selection WITHOUT_EVENTS =
      Selection.NEWEST.family(MetadataRows.LOCATION).family(MetadataRows.STATE);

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

  /** Whether the records tile a whole table, with no split or merge left to finish. */
  public static boolean isWhole(List<TabletRecord> tablets) {
    Bytes next = Bytes.EMPTY;
    for (TabletRecord tablet : tablets) {
      if (tablet.split() != null || tablet.surrendered() || !tablet.range().start().equals(next)) {
        return false;
      }
      next = tablet.range().end();
    }
    return next == null;
  }

  /** Writes the records that have never had a row, and leaves the others. */
  public void createIfAbsent(List<TabletRecord> tablets) {
    createIfAbsent(tablets, new Event(Kind.CREATED, ""));
  }

  /** The same, with the event that starts each log. */
  public void createIfAbsent(List<TabletRecord> tablets, Event event) {
    Map<TabletRecord, CompletableFuture<Bytes>> replies = new HashMap<>();
    for (TabletRecord tablet : tablets) {
      if (tablet.tableId() == MetadataRows.ROOT.id()) {
        zk.change().create(ROOT_NODE, tablet::writeTo).commit();
      } else {
        replies.put(tablet, mutateIf(tablet.tableId(), null, rowOf(tablet, event)));
      }
    }
    replies.forEach((tablet, reply) -> {
      if (!applied(reply)) {
        replaceOlderMarker(tablet, event);
      }
    });
  }

  /** Whether this is the present record of its tablet, which is not the root. */
  public boolean isCurrent(TabletRecord tablet) {
    return get(MetadataRows.parentOf(tablet.tableId()), tablet.key())
        .filter(Metadata::isRecord)
        .map(Metadata::recordOf)
        .equals(Optional.of(tablet));
  }

  /**
   * Removes the records of tablets that a merge has absorbed. Each leaves its version as a marker,
   * or a frozen server that was finishing an old split could wake and create the row again.
   */
  public void removeAbsorbed(List<TabletRecord> tablets) {
    tablets.stream()
        .map(old -> mutateIf(old.tableId(), old.version(), markerOf(old)))
        .toList()
        .forEach(Failures::await);
  }

  /** Whether {@code next} is now the record. Safe to repeat after a failure. */
  public boolean replace(TabletRecord expected, TabletRecord next, Event event) {
    if (expected.tableId() == MetadataRows.ROOT.id()) {
      zk.catchUp();
      Zk.Value node = zk.read(ROOT_NODE).orElseThrow();
      return (TabletRecord.readFrom(node.fields()).version() == expected.version()
              && zk.change().set(ROOT_NODE, node.version(), next::writeTo).commit())
          || root(zk).equals(Optional.of(next));
    }
    // A write whose answer was lost is sent again, and then fails against itself.
    return applied(mutateIf(expected.tableId(), expected.version(), rowOf(next, event)))
        || isCurrent(next);
  }

  /** Deletes the records that have not changed since they were read. */
  public void deleteIfUnchanged(List<TabletRecord> tablets) {
    tablets.stream()
        .map(old ->
            mutateIf(
                old.tableId(), old.version(), RowMutation.builder(old.key()).deleteRow().build()))
        .toList()
        .forEach(Failures::await);
  }

  /** Forgets the load ids and the markers of a dropped table, whose records have been deleted. */
  public void forget(long tableId) {
    for (Row row : rows(MetadataRows.METADATA, RowSet.of(RowRange.prefix(Bytes.ofLong(tableId))))) {
      Call delete = new Call.Mutate(RowMutation.builder(row.key()).deleteRow().build());
      Failures.await(connection.call(MetadataRows.METADATA, delete));
    }
  }

  private List<TabletRecord> scan(TableDescriptor parent, Collection<Long> tableIds) {
    RowSet rows =
        new RowSet(tableIds.stream().map(id -> MetadataRows.tabletsFrom(id, Bytes.EMPTY)).toList());
    return rows(parent, rows).stream().filter(Metadata::isRecord).map(Metadata::recordOf).toList();
  }

  /** A split at a key where there once was a merge. */
  private void replaceOlderMarker(TabletRecord tablet, Event event) {
    get(MetadataRows.parentOf(tablet.tableId()), tablet.key())
        .filter(row -> !isRecord(row))
        .map(row -> cell(row, MetadataRows.STATE, VERSION).readFixed(Long.BYTES))
        .filter(marked -> marked < tablet.version())
        .ifPresent(
            marked -> Failures.await(mutateIf(tablet.tableId(), marked, rowOf(tablet, event))));
  }

  private List<Row> rows(TableDescriptor table, RowSet rows) {
    return Lists.newArrayList(Scan.ofRows(connection, table, rows, WITHOUT_EVENTS, Long.MAX_VALUE));
  }

  private Optional<Row> get(TableDescriptor table, Bytes key) {
    return Failures.await(connection.get(table, key, WITHOUT_EVENTS));
  }

  private CompletableFuture<Bytes> mutateIf(
      long tableId, @Nullable Long expected, RowMutation change) {
    Bytes version = expected == null ? null : Bytes.ofLong(expected);
    return connection.call(
        MetadataRows.parentOf(tableId),
        new Call.MutateIf(MetadataRows.STATE, VERSION, version, change));
  }

  private static boolean applied(CompletableFuture<Bytes> reply) {
    return new ByteReader(Failures.await(reply).sharedArray()).readBoolean();
  }

  private static RowMutation rowOf(TabletRecord tablet, Event event) {
    ByteWriter location = new ByteWriter();
    ByteWriter state = new ByteWriter();
    tablet.location().writeTo(location);
    tablet.writeState(state);
    return RowMutation.builder(tablet.key())
        .set(MetadataRows.LOCATION, Bytes.EMPTY, location.toBytes())
        .set(MetadataRows.STATE, TABLET, state.toBytes())
        .set(MetadataRows.STATE, VERSION, Bytes.ofLong(tablet.version()))
        .set(MetadataRows.EVENTS, event.kind().qualifier(), Bytes.utf8(event.detail()))
        .build();
  }

  private static RowMutation markerOf(TabletRecord absorbed) {
    return RowMutation.builder(absorbed.key())
        .deleteRow()
        .set(MetadataRows.STATE, VERSION, Bytes.ofLong(absorbed.version() + 1))
        .build();
  }

  private static boolean isRecord(Row row) {
    return row.cells().size() > 1;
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
