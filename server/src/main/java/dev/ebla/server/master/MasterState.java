package dev.ebla.server.master;

import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.Leases;
import dev.ebla.server.coordination.Zk;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What the parts of an elected master share. All that matters is in ZooKeeper and METADATA, so the
 * next master needs nothing from this one.
 *
 * @param zk whose changes fail once another master has been elected
 */
record MasterState(
    Node node,
    Zk zk,
    MasterLimits limits,
    Metadata metadata,
    Catalog catalog,
    Leases leases,
    Decisions decisions,
    Map<Long, Lock> tableLocks) {

  /** Waits until the node is the master. */
  static MasterState elect(Node node, MasterLimits limits) {
    Zk zk = node.members().becomeMaster(node.address());
    return new MasterState(
        node,
        zk,
        limits,
        new Metadata(zk, node.connection()),
        new Catalog(zk),
        new Leases(zk, node.clock()::now),
        new Decisions(zk),
        new ConcurrentHashMap<>());
  }

  /** Whether the table is the root, METADATA, or a user's that has a name. */
  boolean isLive(long tableId) {
    return MetadataRows.isSystem(tableId)
        || catalog.byId(tableId).filter(Tables::isLive).isPresent();
  }

  /** The records of the root, METADATA and the tables that have names. */
  List<TabletRecord> liveTablets() {
    List<Long> users =
        catalog.all().stream().filter(Tables::isLive).map(one -> one.table().id()).toList();
    List<TabletRecord> tablets = new ArrayList<>(metadata.tabletsOf(MetadataRows.ROOT.id()));
    tablets.addAll(metadata.tabletsOf(MetadataRows.METADATA.id()));
    tablets.addAll(metadata.tabletsOf(users));
    return tablets;
  }

  Folders folders() {
    return node.folders();
  }

  /**
   * Runs {@code work} in a table's turn. Snapshots, commits, splits, merges, moves, drops and the
   * collector's marking of one table exclude each other. Assignment takes no turn, since they all
   * wait for it.
   */
  <T> T inTurn(long tableId, Step<T> work) throws IOException, InterruptedException {
    Lock lock = tableLocks.computeIfAbsent(tableId, id -> new ReentrantLock(true));
    lock.lockInterruptibly();
    try {
      return work.run();
    } finally {
      lock.unlock();
    }
  }

  interface Step<T> {
    T run() throws IOException, InterruptedException;
  }
}
