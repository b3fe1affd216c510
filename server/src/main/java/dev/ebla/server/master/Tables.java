package dev.ebla.server.master;

import com.google.protobuf.ByteString;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.SnapshotInfo.Cause;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.Alteration;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.SplitTabletRequest;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.metadata.PendingSplit;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates, renames, splits, flushes, compacts and drops tables. */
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
    List<Bytes> starts = new ArrayList<>(splits);
    TypedSchema typed = wanted.schema().typed();
    if (typed != null) {
      starts.addAll(typed.bucketStarts());
    }
    List<Manifest.Tablet> tablets =
        PendingSplit.cut(RowRange.ALL, starts).stream()
            .map(range -> new Manifest.Tablet(range, "", SliceStack.EMPTY))
            .toList();
    return create(wanted.name(), new Manifest(wanted, 0, tablets), requestId, tableId -> {});
  }

  /**
   * Creates a table with a manifest's schema, tablets and slices.
   *
   * @param first is given the table's id, in its turn, before anything refers to the slices
   */
  TableDescriptor create(String name, Manifest content, String requestId, LongConsumer first)
      throws IOException, InterruptedException {
    Catalog catalog = master.catalog();
    if (catalog.byName(name).isEmpty()) {
      TableSchema schema = Alteration.running(content.table().schema());
      TableDescriptor table = new TableDescriptor(catalog.newId(), name, schema);
      master.inTurn(
          table.id(),
          () -> {
            first.accept(table.id());
            return build(table, content, requestId);
          });
      assignSoon.run();
    }
    return catalog
        .byName(name)
        .filter(listing -> listing.requestId().equals(requestId))
        .orElseThrow(() -> nameTaken(name))
        .table();
  }

  /** With {@code replace}, a table that has the name is dropped in the same step. */
  void rename(long tableId, String name, boolean replace) throws IOException, InterruptedException {
    Names.checkNewTable(name);
    Optional<Long> holder = idOf(name);
    long other = holder.orElse(tableId);
    if (other != tableId && !replace) {
      throw nameTaken(name);
    }
    boolean renamed =
        master.inTurn(
            Math.min(tableId, other),
            () ->
                master.inTurn(
                    Math.max(tableId, other),
                    () -> idOf(name).equals(holder) && takeOver(tableId, name, holder)));
    if (!renamed) {
      throw Failures.unavailable("another table is being given the name '" + name + "'");
    }
    removeIfNameless(other);
  }

  /** Drops a staged table whose lease has ended, and renews that of one that is being loaded. */
  void dropIfAbandoned(long tableId) throws IOException, InterruptedException {
    LeaseId lease = LeaseId.ofStaged(tableId);
    master.inTurn(
        tableId,
        () -> {
          if (master
              .catalog()
              .byId(tableId)
              .filter(t -> Names.isStaged(t.table().name()))
              .isEmpty()) {
            return false;
          }
          if (!master.leases().exists(lease)) {
            drop(tableId);
          } else if (master.leases().all().stream()
              .anyMatch(one -> one.tableId() == tableId && one.kind() == LeaseId.Kind.LOAD)) {
            master.leases().renew(lease, master.limits().lease());
          }
          return true;
        });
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
            remove(nameless.get().table(), nameless.get().state() == Catalog.State.DROPPED);
          }
          return nameless.isPresent();
        });
  }

  static boolean isLive(Catalog.Listing listing) {
    return listing.state() == Catalog.State.LIVE;
  }

  private boolean build(TableDescriptor table, Manifest content, String requestId)
      throws IOException {
    master.catalog().beginCreating(table, requestId);
    List<TabletRecord> records = new ArrayList<>();
    for (Manifest.Tablet tablet : content.tablets()) {
      TabletRecord empty = TabletRecord.empty(table.id(), tablet.range());
      records.add(empty.next().stack(tablet.stack()).at(content.nowMicros()));
    }
    master.metadata().createIfAbsent(records);
    if (Names.isStaged(table.name())) {
      master.leases().grant(LeaseId.ofStaged(table.id()), master.limits().lease());
    }
    boolean published = master.catalog().publish(table, requestId);
    if (published) {
      LOG.info("Created table {} with id {}", table.name(), table.id());
    } else {
      remove(table, false);
    }
    return published;
  }

  private void takeName(Catalog.Listing listing) {
    LOG.info("Dropping table {} with id {}", listing.table().name(), listing.table().id());
    master.catalog().drop(listing.table());
  }

  private Optional<Long> idOf(String name) {
    return master.catalog().byName(name).map(listing -> listing.table().id());
  }

  private boolean takeOver(long tableId, String name, Optional<Long> holder) {
    Catalog catalog = master.catalog();
    if (catalog.requireLive(tableId).name().equals(name)) {
      return true;
    }
    LOG.info("Naming table {} {}", tableId, name);
    boolean renamed =
        catalog.rename(catalog.byId(tableId).orElseThrow(), name, holder.map(catalog::requireLive));
    if (renamed) {
      master.leases().end(LeaseId.ofStaged(tableId));
    }
    return renamed;
  }

  private static EblaException nameTaken(String name) {
    return new EblaException(
        Code.ALREADY_EXISTS,
        "table '" + name + "' already exists; drop it, or choose another name");
  }

  private void remove(TableDescriptor table, boolean wasLive) throws IOException {
    for (List<TabletRecord> tablets = releaseAll(table);
        !tablets.isEmpty();
        tablets = releaseAll(table)) {
      Set<TabletRecord> absorbed = Set.copyOf(Merges.absorbed(tablets));
      List<Manifest.Tablet> last =
          tablets.stream()
              .filter(tablet -> !absorbed.contains(tablet))
              .map(tablet -> new Manifest.Tablet(tablet.range(), tablet.lastHost(), tablet.stack()))
              .toList();
      tablets.forEach(tablet -> master.node().clock().advanceTo(tablet.clockMicros()));
      if (wasLive && !Names.isStaged(table.name())) {
        Manifest manifest = new Manifest(table, master.node().clock().now(), last);
        new Snapshots(master).keepForUndo(LeaseId.ofDrop(table.id()), Cause.DROP, manifest);
      }
      master.metadata().deleteIfUnchanged(tablets);
    }
    master.metadata().forget(table.id());
    master.catalog().remove(table.id());
  }

  /** The table's records, once all are flushed and unowned. Damage must not prevent a drop. */
  private List<TabletRecord> releaseAll(TableDescriptor table) {
    return TabletCalls.patiently(() -> {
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
