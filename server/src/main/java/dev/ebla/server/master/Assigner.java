package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.OpenRequest;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Chore;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import dev.ebla.storage.commitlog.LogFence;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/**
 * Finds a server for each tablet that has none. Each of the three levels has its own thread, which
 * may wait for the level above without keeping it from being repaired.
 *
 * <p>The master only asks. A server takes a tablet by a conditional write, so asking two is safe.
 */
final class Assigner {
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private final MasterState master;
  private final Chore root;
  private final Interner<ServerInfo> fencing = Interners.newWeakInterner();

  /** A server whose request has failed sits out the next try, unless there is no other. */
  private final Set<String> failing = ConcurrentHashMap.newKeySet();

  Assigner(MasterState master) {
    this.master = master;
    Node node = master.node();
    Chore users = node.repeat("assignment of tablets", INTERVAL, this::assignUserTablets);
    Chore metadata =
        node.repeat("assignment of METADATA", INTERVAL, () -> assign(MetadataRows.METADATA, users));
    root =
        node.repeat("assignment of the root", INTERVAL, () -> assign(MetadataRows.ROOT, metadata));
  }

  void start() {
    master.node().members().onServersChanged(root::wake);
    root.wake();
  }

  /** Call when tablets may have been left without a server. */
  void wake() {
    root.wake();
  }

  /**
   * One at a time for a log, since a second request would make HDFS start the recovery of a file
   * again.
   */
  void fence(ServerInfo dead) throws IOException, InterruptedException {
    Folders folders = master.folders();
    synchronized (fencing.intern(dead)) {
      LogFence.fence(
          folders.fs(),
          folders.log(dead.id()),
          folders.fencedLog(dead.id()),
          () -> sortFullFiles(dead));
    }
  }

  private void sortFullFiles(ServerInfo dead) {
    List<ServerInfo> others = new ArrayList<>(master.node().members().liveServers().values());
    others.remove(dead);
    if (!others.isEmpty()) {
      new LogSorter(master).sortAllButLast(dead, others);
    }
  }

  private void assign(TableDescriptor system, Chore below)
      throws IOException, InterruptedException {
    List<TabletRecord> tablets = master.metadata().tabletsOf(system.id());
    if (tablets.isEmpty()) {
      master.metadata().createIfAbsent(List.of(TabletRecord.empty(system.id(), RowRange.ALL)));
      tablets = master.metadata().tabletsOf(system.id());
    }
    assign(List.of(system), tablets);
    below.wake();
  }

  /** A table without a name needs only its dead servers' logs recovered, for its last snapshot. */
  private void assignUserTablets() throws IOException, InterruptedException {
    Map<Long, Catalog.Listing> tables = new HashMap<>();
    master.catalog().all().forEach(listing -> tables.put(listing.table().id(), listing));
    List<TabletRecord> tablets = new ArrayList<>(master.metadata().tabletsOf(tables.keySet()));
    tablets.removeIf(tablet ->
        tablet.owner() == null
            && requireNonNull(tables.get(tablet.tableId())).state() != Catalog.State.LIVE);
    assign(tables.values().stream().map(Catalog.Listing::table).toList(), tablets);
    for (long tableId :
        tablets.stream()
            .filter(TabletRecord::surrendered)
            .map(TabletRecord::tableId)
            .distinct()
            .toList()) {
      new Merges(master).finish(tableId);
    }
  }

  /** Servers are listed after the records are read, so an owner that is not listed is dead. */
  private void assign(List<TableDescriptor> tables, List<TabletRecord> tablets)
      throws IOException, InterruptedException {
    Map<String, ServerInfo> live = master.node().members().liveServers();
    List<TabletRecord> unserved =
        tablets.stream()
            .filter(tablet -> !tablet.isServedBy(live.keySet()) && !tablet.surrendered())
            .toList();
    if (!unserved.isEmpty()) {
      if (live.isEmpty()) {
        throw Failures.unavailable("no tablet server is running");
      }
      fenceOwners(unserved);
      List<ServerInfo> servers = candidates(live.values());
      new LogSorter(master).sortFor(unserved, servers);
      List<TabletRecord> placed = new ArrayList<>(tablets);
      if (tables.contains(MetadataRows.METADATA)) {
        placed.addAll(master.metadata().tabletsOf(MetadataRows.ROOT.id())); // to keep them apart
      }
      open(tables, new Placement(servers, placed).place(unserved));
    }
    if (tablets.stream().anyMatch(tablet -> tablet.split() != null && !tablet.isDamaged())) {
      throw Failures.unavailable("the pieces of a split are still to come");
    }
  }

  private List<ServerInfo> candidates(Collection<ServerInfo> live) {
    List<ServerInfo> willing = master.node().members().willing(live);
    List<ServerInfo> sound = new ArrayList<>(willing);
    sound.removeIf(server -> failing.remove(server.id()));
    return sound.isEmpty() ? willing : sound;
  }

  private void fenceOwners(List<TabletRecord> tablets) throws IOException, InterruptedException {
    Set<String> fenced = new HashSet<>();
    for (TabletRecord tablet : tablets) {
      ServerInfo dead = tablet.owner();
      if (dead != null && fenced.add(dead.id())) {
        fence(dead);
      }
    }
  }

  private void open(List<TableDescriptor> tables, Map<ServerInfo, List<TabletRecord>> plan) {
    Map<ServerInfo, Future<Nothing>> replies = new HashMap<>();
    plan.forEach((server, tablets) -> {
      OpenRequest.Builder request = OpenRequest.newBuilder();
      tables.forEach(table -> request.addTables(Packing.packTable(table)));
      tablets.forEach(tablet -> request.addTablets(Packing.pack(tablet::writeTo)));
      replies.put(server, TabletCalls.stub(master, server).open(request.build()));
    });
    EblaException failure = null;
    for (Map.Entry<ServerInfo, Future<Nothing>> reply : replies.entrySet()) {
      try {
        Failures.await(reply.getValue());
      } catch (EblaException e) {
        failing.add(reply.getKey().id());
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
