package dev.ebla.server.serving;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Folders;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.Replayed;
import dev.ebla.server.tablet.TabletHost;
import dev.ebla.storage.commitlog.DamagedLogException;
import dev.ebla.storage.commitlog.SortedLog;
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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens tablets: replays their part of each fenced log, and claims them. */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
  private static final int CLAIM_THREADS = 8;
  private static final long REPLAYED_BYTES = Runtime.getRuntime().maxMemory() / 32;

  private final TabletHost host;
  private final Tablets tablets;
  private final Executor claims;
  private final Set<Bytes> opening = new HashSet<>(); // guarded by this
  private boolean refusing; // guarded by this

  private record Claim(CompletableFuture<?> done, long bytes) {}

  Recovery(TabletHost host, Tablets tablets) {
    this.host = host;
    this.tablets = tablets;
    this.claims = host.node().pool("claim", CLAIM_THREADS);
  }

  /** The master has fenced the log of every owner that {@code records} name. */
  void open(List<TableDescriptor> tables, List<TabletRecord> records) throws IOException {
    Map<Long, TableDescriptor> byId = new HashMap<>();
    // Read after the records: an alter that comes later still changes those, and the claims fail.
    Catalog catalog = new Catalog(host.node().zk());
    tables.forEach(table -> byId.put(table.id(), catalog.latest(table)));
    List<TabletRecord> mine = begin(records);
    List<Claim> running = new ArrayList<>();
    Function<TabletRecord, Replayed> start =
        record ->
            new Replayed(host, requireNonNull(byId.get(record.tableId())), record, REPLAYED_BYTES);
    Consumer<Replayed> startClaim =
        tablet -> {
          // Users' tablets may be waiting for these, and must not keep them from a thread.
          Executor executor =
              MetadataRows.isSystem(tablet.table().id()) ? host.node().threads() : claims;
          long bytes = tablet.unflushedBytes();
          running.add(new Claim(CompletableFuture.runAsync(() -> claim(tablet), executor), bytes));
          awaitMemory(running);
        };
    try {
      for (List<TabletRecord> ofOneLog : byLog(mine)) {
        replay(ofOneLog, start, startClaim);
      }
    } finally {
      try {
        Failures.await(
            CompletableFuture.allOf(
                running.stream().map(Claim::done).toArray(CompletableFuture<?>[]::new)));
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

  /** A claim flushes what was replayed. The next replay waits while too much is unflushed. */
  private static void awaitMemory(List<Claim> running) {
    long bytes = 0;
    for (Claim claim : Lists.reverse(running)) {
      bytes += claim.done().isDone() ? 0 : claim.bytes();
      if (bytes > REPLAYED_BYTES) {
        Failures.await(claim.done());
      }
    }
  }

  /** Leaves out the tablets that need a damaged part of the log. */
  private void replay(
      List<TabletRecord> ofOneLog, Function<TabletRecord, Replayed> start, Consumer<Replayed> done)
      throws IOException {
    ServerInfo owner = ofOneLog.get(0).owner();
    if (owner == null) {
      ofOneLog.forEach(record -> done.accept(start.apply(record)));
      return;
    }
    LOG.info("Replaying the log of {} for {} tablets", owner.id(), ofOneLog.size());
    Folders folders = host.node().folders();
    try (SortedLog log = new SortedLog(folders.fs(), folders.fencedLog(owner.id()))) {
      for (TabletRecord record : ofOneLog) {
        Replayed tablet = start.apply(record);
        try {
          log.replay(record.tableId(), record.range(), record.floor(), tablet::apply);
        } catch (DamagedLogException e) {
          tablet.close();
          OwnedTablet.reportDamage(host, record, String.valueOf(e.getMessage()));
          continue;
        } catch (IOException | RuntimeException e) {
          tablet.close();
          throw e;
        }
        done.accept(tablet);
      }
    }
  }

  private void claim(Replayed tablet) {
    try (tablet) {
      Optional<OwnedTablet> owned = OwnedTablet.claim(host, tablet);
      owned.ifPresent(tablets::add);
      owned.ifPresent(OwnedTablet::finishSplit);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
