package dev.ebla.server.master;

import com.google.protobuf.ByteString;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.SplitTabletRequest;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.metadata.PendingSplit;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates, splits, flushes, compacts and drops tables. */
final class Tables {
  private static final Logger LOG = LoggerFactory.getLogger(Tables.class);
  private static final int MAX_SPLIT_KEYS = 100_000;

  private final MasterState master;
  private final TabletCalls calls;
  private final Runnable assignSoon;

  Tables(MasterState master, Runnable assignSoon) {
    this.master = master;
    this.calls = new TabletCalls(master);
    this.assignSoon = assignSoon;
  }

  TableDescriptor create(TableDescriptor wanted, List<Bytes> splits, String requestId)
      throws IOException, InterruptedException {
    checkSplits(splits);
    Catalog catalog = master.catalog();
    if (catalog.byName(wanted.name()).isEmpty()) {
      TableDescriptor table = new TableDescriptor(catalog.newId(), wanted.name(), wanted.schema());
      master.inTurn(
          table.id(), () -> build(table, PendingSplit.cut(RowRange.ALL, splits), requestId));
      assignSoon.run();
    }
    return catalog
        .byName(wanted.name())
        .filter(listing -> listing.requestId().equals(requestId))
        .orElseThrow(
            () ->
                new EblaException(
                    Code.ALREADY_EXISTS,
                    "table '"
                        + wanted.name()
                        + "' already exists; drop it, or choose another name"))
        .table();
  }

  void flush(long tableId) throws IOException, InterruptedException {
    master.inTurn(
        tableId, () -> calls.flush(master.catalog().requireLive(tableId).id(), tablet -> true));
  }

  /** Takes no turn: it may last for hours, and changes no answer. */
  void compact(long tableId) {
    calls.onEveryRow(tableId, (server, id, tablet) -> server.compact(id));
  }

  void split(long tableId, List<Bytes> keys) throws IOException, InterruptedException {
    checkSplits(keys);
    NavigableSet<Bytes> sorted = new TreeSet<>(keys);
    master.inTurn(
        tableId,
        () -> {
          master.catalog().requireLive(tableId);
          calls.onEach(
              tableId,
              tablet -> !inside(tablet, sorted).isEmpty(),
              (server, id, tablet) ->
                  server.split(
                      SplitTabletRequest.newBuilder()
                          .setTablet(id)
                          .addAllKeys(inside(tablet, sorted))
                          .build()));
          assignSoon.run();
          return true;
        });
  }

  /** Does nothing if the table is gone. */
  void drop(long tableId) throws IOException, InterruptedException {
    master.inTurn(
        tableId,
        () -> {
          master.catalog().byId(tableId).filter(Tables::isLive).ifPresent(this::takeName);
          return removeIfNameless(tableId);
        });
  }

  /** Finishes a drop, or undoes a creation, that was cut short. Returns whether there was one. */
  boolean removeIfNameless(long tableId) throws IOException, InterruptedException {
    return master.inTurn(
        tableId,
        () -> {
          Optional<Catalog.Listing> nameless =
              master.catalog().byId(tableId).filter(listing -> !isLive(listing));
          if (nameless.isPresent()) {
            remove(nameless.get().table());
          }
          return nameless.isPresent();
        });
  }

  static boolean isLive(Catalog.Listing listing) {
    return listing.state() == Catalog.State.LIVE;
  }

  private boolean build(TableDescriptor table, List<RowRange> ranges, String requestId)
      throws IOException {
    master.catalog().beginCreating(table, requestId);
    master
        .metadata()
        .createIfAbsent(
            ranges.stream().map(range -> TabletRecord.empty(table.id(), range)).toList());
    boolean published = master.catalog().publish(table, requestId);
    if (published) {
      LOG.info("Created table {} with id {}", table.name(), table.id());
    } else {
      remove(table);
    }
    return published;
  }

  private void takeName(Catalog.Listing listing) {
    LOG.info("Dropping table {} with id {}", listing.table().name(), listing.table().id());
    master.catalog().drop(listing.table());
  }

  private void remove(TableDescriptor table) throws IOException {
    for (List<TabletRecord> tablets = releaseAll(table);
        !tablets.isEmpty();
        tablets = releaseAll(table)) {
      Set<TabletRecord> absorbed = Set.copyOf(Merges.absorbed(tablets));
      List<Manifest.Tablet> last =
          tablets.stream()
              .filter(tablet -> !absorbed.contains(tablet))
              .map(tablet -> new Manifest.Tablet(tablet.range(), tablet.lastHost(), tablet.stack()))
              .toList();
      Manifest manifest = new Manifest(table, master.node().clock().now(), last);
      new Snapshots(master).keepForUndo(LeaseId.ofDrop(table.id()), manifest);
      master.metadata().deleteIfUnchanged(tablets);
    }
    master.metadata().forget(table.id());
    master.catalog().remove(table.id());
  }

  /** The table's records, once all are flushed and unowned. Damage must not prevent a drop. */
  private List<TabletRecord> releaseAll(TableDescriptor table) {
    return TabletCalls.patiently(
        () -> {
          while (true) {
            List<TabletRecord> tablets = master.metadata().tabletsOf(table.id());
            List<TabletRecord> owned =
                tablets.stream().filter(t -> t.owner() != null && !t.isDamaged()).toList();
            if (owned.isEmpty()) {
              return tablets;
            }
            calls.once(owned, (server, id, tablet) -> server.release(id));
          }
        });
  }

  private static List<ByteString> inside(TabletRecord tablet, NavigableSet<Bytes> keys) {
    return keys.tailSet(tablet.range().start(), false).stream()
        .takeWhile(tablet.range()::contains)
        .map(Packing::wrap)
        .toList();
  }

  private static void checkSplits(List<Bytes> keys) {
    if (keys.size() > MAX_SPLIT_KEYS) {
      throw new IllegalArgumentException(
          keys.size() + " split keys are above the limit of " + MAX_SPLIT_KEYS + " at a time");
    }
    keys.forEach(key -> Limits.check("a split key", key.size(), PendingSplit.MAX_KEY_BYTES));
  }
}
