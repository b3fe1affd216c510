package dev.ebla.client.internal;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Location;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Finds the server of a row through the root tablet and METADATA, and remembers it until a call
 * shows it to be wrong. A lookup is one attempt: its caller retries.
 */
final class Locator {
  private static final int PREFETCH_TABLETS = 128;
  private static final long LOOKUP_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Thousands of calls may wait for one tablet. For this long they share a lookup's failure. */
  private static final long SHARE_FAILURE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private static final Selection LOCATIONS = Selection.NEWEST.family(MetadataRows.LOCATION);

  private final Connection connection;
  private final Map<Long, TableCache> tables = new ConcurrentHashMap<>();

  /** The addresses whose connections have failed, until they are seen to hold a lock. */
  private final Set<String> suspects = ConcurrentHashMap.newKeySet();

  private final Set<String> deadServerIds = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean serverLost = new AtomicBoolean();

  /** Lookups of one table take turns on its monitor. */
  private static final class TableCache {
    final ConcurrentNavigableMap<Bytes, Location> byStart = new ConcurrentSkipListMap<>();
    @Nullable Failure failure;
  }

  private record Failure(RowRange rows, EblaException cause, long nanos) {}

  Locator(Connection connection) {
    this.connection = connection;
  }

  static String addressOf(Location tablet) {
    return requireNonNull(tablet.owner()).address();
  }

  @Nullable Location cached(TableDescriptor table, Bytes row) {
    Map.Entry<Bytes, Location> entry = cacheOf(table).byStart.floorEntry(row);
    return entry != null && entry.getValue().range().contains(row) ? entry.getValue() : null;
  }

  /** The tablet that holds {@code row}. It has an owner. */
  Location locate(TableDescriptor table, Bytes row) {
    Location known = cached(table, row);
    if (known != null) {
      return known;
    }
    TableCache cache = cacheOf(table);
    synchronized (cache) {
      known = cached(table, row);
      if (known != null) {
        return known;
      }
      Failure failure = cache.failure;
      if (failure != null
          && failure.rows().contains(row)
          && System.nanoTime() - failure.nanos() < SHARE_FAILURE_NANOS) {
        throw failure.cause();
      }
      RowRange affected = RowRange.ALL;
      try {
        if (serverLost.getAndSet(false)) {
          // Or every server that the directory knows could be replaced, one by one, unnoticed.
          connection.directory().locate();
        }
        List<Location> tablets = read(table, row);
        Location found = tablets.get(0);
        affected = found.range();
        judge(found.owner());
        tablets.forEach(tablet -> remember(cache, tablet));
        if (isInDoubt(served(table, row, found))) {
          throw noServer(table, found);
        }
        return found;
      } catch (EblaException e) {
        cache.failure = new Failure(affected, e, System.nanoTime());
        throw e;
      }
    }
  }

  void forget(TableDescriptor table, Location tablet) {
    cacheOf(table).byStart.remove(tablet.range().start(), tablet);
  }

  /** Spares each of a dead server's tablets from finding out for itself. */
  void forgetServer(String address) {
    connection.directory().askLast(address);
    suspects.add(address);
    serverLost.set(true);
    for (TableCache cache : tables.values()) {
      cache.byStart.values().removeIf(tablet -> addressOf(tablet).equals(address));
    }
  }

  /** Every tablet of a table, as METADATA has them now. Each has an owner. */
  List<Location> all(TableDescriptor table) {
    List<Location> tablets = new ArrayList<>();
    Bytes next = Bytes.EMPTY;
    while (next != null) {
      for (Location tablet : read(table, next)) {
        if (next != null) {
          if (tablet.range().start().compareTo(next) < 0) {
            throw Failures.unavailable("tablets of table '" + table.name() + "' are being merged");
          }
          tablets.add(served(table, next, tablet));
          next = tablet.range().end();
        }
      }
    }
    return tablets;
  }

  private TableCache cacheOf(TableDescriptor table) {
    return tables.computeIfAbsent(table.id(), id -> new TableCache());
  }

  /**
   * A record names a dead owner until the tablet is recovered, and finding out again that it is
   * frozen would take seconds. A server that has once lost its lock never gets it back.
   */
  private void judge(@Nullable ServerInfo owner) {
    if (owner != null
        && suspects.contains(owner.address())
        && !deadServerIds.contains(owner.id())) {
      if (connection.directory().locate().getServersList().contains(owner.address())) {
        suspects.remove(owner.address());
      } else {
        deadServerIds.add(owner.id());
      }
    }
  }

  private boolean isInDoubt(Location tablet) {
    ServerInfo owner = requireNonNull(tablet.owner());
    return suspects.contains(owner.address()) || deadServerIds.contains(owner.id());
  }

  private void remember(TableCache cache, Location tablet) {
    RowRange range = tablet.range();
    cache.byStart.tailMap(range.start()).keySet().stream()
        .takeWhile(range::contains)
        .forEach(cache.byStart::remove);
    if (tablet.owner() != null && tablet.damage().isEmpty() && !isInDoubt(tablet)) {
      cache.byStart.put(range.start(), tablet);
    }
  }

  /** The first tablet that ends after {@code row}, and some that follow. */
  private List<Location> read(TableDescriptor table, Bytes row) {
    if (table.id() == MetadataRows.ROOT.id()) {
      ByteString root = connection.directory().locate().getRoot();
      if (root.isEmpty()) {
        throw Failures.unavailable("no master has set the cluster up; start one");
      }
      return List.of(Location.readFrom(Packing.reader(root)));
    }
    TableDescriptor parent = MetadataRows.parentOf(table.id());
    RowSet rows = RowSet.of(MetadataRows.tabletsFrom(table.id(), row));
    ScanRequest.Builder request = Scan.request(parent, LOCATIONS).setMaxRows(PREFETCH_TABLETS);
    while (!rows.isEmpty()) {
      Page page =
          Failures.await(Page.fetch(connection, parent, rows, request, LOOKUP_NANOS, false));
      if (page.rowCount() > 0) {
        return page.takeRows().stream()
            .map(found -> new ByteReader(found.cells().get(0).value().sharedArray()))
            .map(Location::readFrom)
            .toList();
      }
      rows = page.remainderOf(rows);
    }
    throw MetadataRows.isSystem(table.id())
        ? Failures.unavailable("the master has not yet created METADATA")
        : new EblaException(Code.NOT_FOUND, "table '" + table.name() + "' has been dropped");
  }

  private static Location served(TableDescriptor table, Bytes row, Location tablet) {
    String name = nameOf(table, tablet);
    if (!tablet.range().contains(row)) {
      throw Failures.unavailable(name + " is being split");
    }
    if (!tablet.damage().isEmpty()) {
      throw new EblaException(Code.STORAGE, name + " cannot be recovered: " + tablet.damage());
    }
    if (tablet.owner() == null) {
      throw noServer(table, tablet);
    }
    return tablet;
  }

  private static EblaException noServer(TableDescriptor table, Location tablet) {
    return Failures.unavailable(
        nameOf(table, tablet)
            + " has no server; check that a master and a tablet server are running");
  }

  private static String nameOf(TableDescriptor table, Location tablet) {
    return "tablet " + tablet.range() + " of table '" + table.name() + "'";
  }
}
