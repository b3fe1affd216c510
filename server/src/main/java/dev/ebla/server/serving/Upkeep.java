package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.node.BlockLocality;
import dev.ebla.server.tablet.CompactionPolicy;
import dev.ebla.server.tablet.Compactor;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.TabletHost;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the flushes and compactions that are due, retires the log, and resolves loads that the
 * master has left. METADATA's own work never waits for a slot, since all other work waits for it.
 */
final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  static final int COMPACTION_THREADS = Math.max(1, CORES / 4);

  /** A live master resolves a load well within this. */
  private static final Duration ASK_AFTER = Duration.ofSeconds(1);

  /** Below this share of local bytes, a tablet that has come to stay is rewritten. */
  private static final double LOCAL_ENOUGH = 0.8;

  private final TabletHost host;
  private final Tablets tablets;
  private final ServingLimits limits;
  private final CompactionPolicy policy;
  private final Lane flushes;
  private final Lane compactions;
  private final Lane majors;
  private final Lane resolutions;
  private final Compactor compactor;

  /** Each gets one rewrite for locality, since HDFS is free to ignore where a replica is wanted. */
  private final Set<OwnedTablet> localityChecked = ConcurrentHashMap.newKeySet();

  private interface Work {
    void on(OwnedTablet tablet) throws IOException, InterruptedException;
  }

  Upkeep(TabletHost host, Tablets tablets, ServingLimits limits) {
    this.host = host;
    this.tablets = tablets;
    this.limits = limits;
    this.policy = new CompactionPolicy(limits.maxDepth());
    flushes = new Lane("flush", Math.max(2, CORES / 4));
    compactions = new Lane("compact", COMPACTION_THREADS);
    majors = new Lane("run a major compaction of", 1);
    compactor = new Compactor(host);
    resolutions = new Lane("resolve the load of", 8);
  }

  void run() throws IOException {
    startFlushes();
    for (OwnedTablet owned : tablets.all()) {
      if (needsCompaction(owned)) {
        compactions.start(owned, this::compactWhileDue);
      }
      if (owned.ownedFor().compareTo(limits.majors().delay()) >= 0
          && (isMajorDue(owned) || !localityChecked.contains(owned))) {
        majors.start(owned, this::compactFullyIfDue);
      }
      if (owned.pausedFor().compareTo(ASK_AFTER) > 0) {
        resolutions.start(owned, tablet -> tablet.resolveLoadIfDue(limits.loadPause()));
      }
    }
    localityChecked.removeIf(OwnedTablet::isClosed);
    retireLog();
  }

  /** Flushes a tablet, and returns when no compaction of it is due or running. */
  void catchUp(OwnedTablet owned) throws IOException, InterruptedException {
    try {
      owned.flush();
      compactAlone(owned, this::compactWhileDue);
    } catch (EblaException e) {
      if (!owned.isClosed()) {
        throw e;
      }
    }
  }

  /** Runs a major compaction, and returns when it is done. */
  void compactFully(OwnedTablet owned) throws IOException, InterruptedException {
    compactAlone(owned, compactor::major);
  }

  /** Two compactions of a tablet would void each other's work. */
  private void compactAlone(OwnedTablet owned, Work work) throws IOException, InterruptedException {
    while (!compactions.busy.add(owned)) {
      Thread.sleep(5);
    }
    try {
      work.on(owned);
    } finally {
      compactions.busy.remove(owned);
    }
  }

  private boolean isMajorDue(OwnedTablet owned) {
    return limits.majors().isDue(owned.tablet().record(), host.node().clock().now());
  }

  private void compactFullyIfDue(OwnedTablet owned) throws IOException, InterruptedException {
    if (isMajorDue(owned) || (!localityChecked.contains(owned) && isFarFromItsBlocks(owned))) {
      compactFully(owned);
    }
    localityChecked.add(owned);
  }

  private boolean isFarFromItsBlocks(OwnedTablet owned) throws IOException {
    SliceStack stack = owned.tablet().record().stack();
    return new BlockLocality(host.node().folders()).of(stack, host.server()) < LOCAL_ENOUGH;
  }

  /** Largest first, until the memtables that are left fit in half the budget. */
  private void startFlushes() {
    record Sized(OwnedTablet owned, long bytes) {}
    List<Sized> largestFirst =
        tablets.all().stream()
            .map(owned -> new Sized(owned, owned.tablet().memtableBytes()))
            .sorted(Comparator.comparingLong(Sized::bytes).reversed())
            .toList();
    long excess = host.memtableBytes().get() - limits.memtableBytes() / 2;
    long oldLog = host.log().lastRecordBeyond(limits.logFiles());
    for (Sized sized : largestFirst) {
      if (excess > 0
          || sized.bytes() >= limits.flushBytes()
          || sized.owned().tablet().oldestUnflushed() <= oldLog) {
        flushes.start(sized.owned(), OwnedTablet::flush);
        excess -= sized.bytes();
      }
    }
  }

  /** The log's position is read first: a record up to it is in a memtable or an SSTable. */
  private void retireLog() throws IOException {
    long flushedThrough = host.log().delivered();
    for (OwnedTablet owned : tablets.all()) {
      flushedThrough = Math.min(flushedThrough, owned.tablet().oldestUnflushed() - 1);
    }
    host.log().retireThrough(flushedThrough);
  }

  private boolean needsCompaction(OwnedTablet owned) {
    return policy.isDue(owned.tablet().table().schema(), owned.tablet().record().stack());
  }

  private void compactWhileDue(OwnedTablet owned) throws IOException {
    while (needsCompaction(owned)) {
      compactor.merge(owned, policy);
    }
  }

  /** One kind of work, on a few tablets at a time. A tablet on which it fails gets a rest. */
  private final class Lane {
    private static final long REST_NANOS = 2_000_000_000L;

    final Set<OwnedTablet> busy = ConcurrentHashMap.newKeySet();
    private final Map<OwnedTablet, Long> failedAt = new ConcurrentHashMap<>();
    private final String verb;
    private final Executor threads;

    Lane(String verb, int width) {
      this.verb = verb;
      this.threads = host.node().pool("upkeep", width);
    }

    void start(OwnedTablet owned, Work work) {
      failedAt.values().removeIf(when -> System.nanoTime() - when > REST_NANOS);
      if (!failedAt.containsKey(owned) && busy.add(owned)) {
        boolean isSystem = MetadataRows.isSystem(owned.tablet().table().id());
        (isSystem ? host.node().threads() : threads).execute(() -> run(owned, work));
      }
    }

    private void run(OwnedTablet owned, Work work) {
      try {
        work.on(owned);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (IOException | RuntimeException e) {
        failedAt.put(owned, System.nanoTime());
        if (!host.node().isStopping() && Failures.of(e).code() != EblaException.Code.UNAVAILABLE) {
          LOG.warn("Cannot {} {}", verb, owned.tablet().record(), e);
        }
      } finally {
        busy.remove(owned);
      }
    }
  }
}
