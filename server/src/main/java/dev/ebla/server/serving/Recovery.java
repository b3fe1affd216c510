package dev.ebla.server.serving;

import static java.util.Objects.requireNonNull;

import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Folders;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.TabletHost;
import dev.ebla.storage.commitlog.DamagedLogException;
import dev.ebla.storage.commitlog.SortedLog;
import dev.ebla.storage.memtable.Memtable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens tablets: replays their part of each fenced log, and claims them. */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
  private static final int CLAIM_THREADS = 8;

  private final TabletHost host;
  private final Tablets tablets;
  private final Executor claims;
  private final Set<Bytes> opening = new HashSet<>(); // guarded by this
  private boolean refusing; // guarded by this

  private record Opening(TabletRecord record, Memtable replayed) {}

  Recovery(TabletHost host, Tablets tablets) {
    this.host = host;
    this.tablets = tablets;
    this.claims = host.node().pool("claim", CLAIM_THREADS);
  }

  /** The master has fenced the log of every owner that {@code records} name. */
  void open(List<TableDescriptor> tables, List<TabletRecord> records) throws IOException {
    Map<Long, TableDescriptor> byId = new HashMap<>();
    tables.forEach(table -> byId.put(table.id(), table));
    List<TabletRecord> mine = begin(records);
    List<CompletableFuture<?>> running = new ArrayList<>();
    try {
      for (List<TabletRecord> ofOneLog : byLog(mine)) {
        for (Opening tablet : replay(ofOneLog)) {
          TableDescriptor table = requireNonNull(byId.get(tablet.record().tableId()));
          // Users' tablets may be waiting for these, and must not keep them from a thread.
          Executor executor = MetadataRows.isSystem(table.id()) ? host.node().threads() : claims;
          running.add(CompletableFuture.runAsync(() -> claim(table, tablet), executor));
        }
      }
    } finally {
      try {
        Failures.await(CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new)));
      } finally {
        end(mine);
      }
    }
  }

  synchronized boolean isOpening() {
    return !opening.isEmpty();
  }

  /** Refuses tablets from now on. Returns whether none is being opened. */
  synchronized boolean stop() {
    refusing = true;
    return opening.isEmpty();
  }

  /** Refuses tablets from now on, and waits for those that are being opened. */
  synchronized void stopAndAwait(Duration patience) throws InterruptedException, TimeoutException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!stop()) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new TimeoutException("tablets are still being opened");
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }

  /** Leaves out what a repeated request names twice. */
  private synchronized List<TabletRecord> begin(List<TabletRecord> records) {
    if (refusing) {
      throw Failures.unavailable(host.server().address() + " is stopping");
    }
    List<TabletRecord> mine = new ArrayList<>();
    for (TabletRecord record : records) {
      if (!tablets.contains(record.key()) && opening.add(record.key())) {
        mine.add(record);
      }
    }
    return mine;
  }

  private synchronized void end(List<TabletRecord> records) {
    records.forEach(record -> opening.remove(record.key()));
    notifyAll();
  }

  private static Collection<List<TabletRecord>> byLog(List<TabletRecord> records) {
    return records.stream()
        .collect(Collectors.groupingBy(record -> Optional.ofNullable(record.owner())))
        .values();
  }

  /** Leaves out the tablets that need a damaged part of the log. */
  private List<Opening> replay(List<TabletRecord> ofOneLog) throws IOException {
    ServerInfo owner = ofOneLog.get(0).owner();
    if (owner == null) {
      return ofOneLog.stream().map(record -> new Opening(record, new Memtable())).toList();
    }
    LOG.info("Replaying the log of {} for {} tablets", owner.id(), ofOneLog.size());
    Folders folders = host.node().folders();
    List<Opening> replayed = new ArrayList<>();
    try (SortedLog log = new SortedLog(folders.fs(), folders.fencedLog(owner.id()))) {
      for (TabletRecord record : ofOneLog) {
        Memtable memtable = new Memtable();
        try {
          log.replay(
              record.tableId(),
              record.range(),
              record.floor(),
              logged -> {
                memtable.apply(logged.edit());
                host.node().clock().advanceTo(logged.clockMicros());
              });
          replayed.add(new Opening(record, memtable));
        } catch (DamagedLogException e) {
          OwnedTablet.reportDamage(host, record, String.valueOf(e.getMessage()));
        }
      }
    }
    return replayed;
  }

  private void claim(TableDescriptor table, Opening tablet) {
    try {
      Optional<OwnedTablet> owned =
          OwnedTablet.claim(host, table, tablet.record(), tablet.replayed());
      owned.ifPresent(tablets::add);
      owned.ifPresent(OwnedTablet::finishSplit);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
