package dev.ebla.server.serving;

import dev.ebla.model.RowRange;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.BlockLocality;
import dev.ebla.server.tablet.CompactionPolicy;
import dev.ebla.server.tablet.Compactor;
import dev.ebla.server.tablet.MajorSchedule;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.Tablet;
import dev.ebla.server.tablet.TabletHost;
import dev.ebla.server.tablet.Throttle;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Decides when a server's tablets are compacted, and how fast. Compactions yield to requests until
 * they fall behind. If they fall far behind, flushes wait for them, and so in the end do writers.
 */
final class CompactionSchedule {
  static final int THREADS = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);

  // Multiples of the depth at which a merge is due.
  private static final int BEHIND = 2;
  private static final int FAR_BEHIND = 6;

  /** Below this share of local bytes, a tablet that has come to stay is rewritten. */
  private static final double LOCAL_ENOUGH = 0.95;

  private final TabletHost host;
  private final MajorSchedule schedule;
  private final CompactionPolicy policy;
  private final Compactor compactor;

  /** A major compaction enters this lane too: two on one tablet would void each other's work. */
  private final Lane merges;

  private final Lane majors;

  /** Each range gets one rewrite for locality, since HDFS may ignore where a replica is wanted. */
  private final Map<OwnedTablet, RowRange> localityChecked = new ConcurrentHashMap<>();

  private long requestsSeen; // the upkeep thread's
  private volatile boolean shouldYield;

  CompactionSchedule(TabletHost host, ServingLimits limits) {
    this.host = host;
    schedule = limits.majors();
    policy = new CompactionPolicy(limits.maxDepth());
    compactor =
        new Compactor(
            host,
            () ->
                new Throttle(
                    limits.compactionPercent(),
                    () -> shouldYield,
                    System::nanoTime,
                    LockSupport::parkNanos));
    merges = new Lane(host.node(), "compact", THREADS);
    majors = new Lane(host.node(), "run a major compaction of", 1);
  }

  void startDue(Collection<OwnedTablet> tablets) {
    long requests = tablets.stream().mapToLong(OwnedTablet::requests).sum();
    shouldYield =
        requests != requestsSeen && tablets.stream().noneMatch(one -> isBehind(one, BEHIND));
    requestsSeen = requests;
    for (OwnedTablet owned : tablets) {
      if (isMergeDue(owned)) {
        merges.start(owned, this::mergeWhileDue);
      }
      if (owned.ownedFor().compareTo(schedule.delay()) >= 0
          && (isMajorDue(owned) || !isLocalityChecked(owned))) {
        majors.start(owned, this::compactFullyIfDue);
      }
    }
    localityChecked.keySet().removeIf(OwnedTablet::isClosed);
  }

  /** Whether the tablet should get no further layer until the compaction under way has ended. */
  boolean isSwamped(OwnedTablet owned) {
    return merges.holds(owned) && isBehind(owned, FAR_BEHIND);
  }

  /** Returns when no compaction of the tablet is due or running. */
  void catchUp(OwnedTablet owned) throws IOException, InterruptedException {
    merges.runNow(owned, isMajorDue(owned) ? compactor::major : this::mergeWhileDue);
  }

  /** Runs a major compaction, and returns when it is done. */
  void compactFully(OwnedTablet owned) throws IOException, InterruptedException {
    merges.runNow(owned, compactor::major);
  }

  private void mergeWhileDue(OwnedTablet owned) throws IOException {
    while (isMergeDue(owned)) {
      compactor.merge(owned, policy);
    }
  }

  private void compactFullyIfDue(OwnedTablet owned) throws IOException, InterruptedException {
    TabletRecord record = owned.tablet().record();
    BlockLocality blocks = new BlockLocality(host.node().folders());
    if (isMajorDue(owned)
        || (!isLocalityChecked(owned) && blocks.of(record.stack(), host.server()) < LOCAL_ENOUGH)) {
      compactFully(owned);
    }
    localityChecked.put(owned, record.range());
  }

  private boolean isMergeDue(OwnedTablet owned) {
    Tablet tablet = owned.tablet();
    return policy.isDue(tablet.table().schema(), tablet.record().stack());
  }

  private boolean isBehind(OwnedTablet owned, int times) {
    Tablet tablet = owned.tablet();
    return policy.isBehind(tablet.table().schema(), tablet.record().stack(), times);
  }

  private boolean isMajorDue(OwnedTablet owned) {
    return schedule.isDue(owned.tablet().record(), host.node().clock().now());
  }

  private boolean isLocalityChecked(OwnedTablet owned) {
    return owned.tablet().record().range().equals(localityChecked.get(owned));
  }
}
