package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.model.RowRange;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.TabletHost;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/**
 * Starts the flushes and compactions that are due, retires the log, and resolves loads that the
 * master has left.
 */
final class Upkeep {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private static final int FEW_TABLETS = 8;

  /** A live master resolves a load well within this. */
  private static final Duration ASK_AFTER = Duration.ofSeconds(1);

  private final TabletHost host;
  private final Tablets tablets;
  private final ServingLimits limits;
  private final CompactionSchedule compactions;
  private final Lane flushes;
  private final Lane resolutions;

  Upkeep(TabletHost host, Tablets tablets, ServingLimits limits) {
    this.host = host;
    this.tablets = tablets;
    this.limits = limits;
    compactions = new CompactionSchedule(host, limits);
    flushes = new Lane(host.node(), "flush", Math.max(2, CORES / 4));
    resolutions = new Lane(host.node(), "resolve the load of", 8);
  }

  void run() throws IOException {
    compactions.startDue(tablets.all());
    startFlushes();
    for (OwnedTablet owned : tablets.all()) {
      if (owned.pausedFor().compareTo(ASK_AFTER) > 0) {
        resolutions.start(owned, tablet -> tablet.resolveLoadIfDue(limits.loadPause()));
      }
    }
    retireLog();
  }

  /** Flushes a tablet, and returns when no compaction of it is due or running. */
  void catchUp(OwnedTablet owned) throws IOException, InterruptedException {
    RowRange range = owned.tablet().record().range();
    try {
      owned.flush();
      compactions.catchUp(owned);
    } catch (EblaException e) {
      if (!owned.isClosed() && owned.tablet().record().range().equals(range)) {
        throw e;
      }
    }
  }

  CompactionSchedule compactions() {
    return compactions;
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
    long oldLog = lastRecordToFlush();
    for (Sized sized : largestFirst) {
      boolean due =
          excess > 0
              || sized.bytes() >= limits.flushBytes()
              || sized.owned().tablet().oldestUnflushed() <= oldLog;
      if (due) {
        if (!compactions.isSwamped(sized.owned())) {
          flushes.start(sized.owned(), OwnedTablet::flush);
        }
        excess -= sized.bytes();
      }
    }
  }

  /**
   * Recovery has to sort the whole log. Where a few quiet tablets, such as METADATA's, keep it far
   * longer than the memtables need, flushing those is cheap.
   */
  private long lastRecordToFlush() {
    long needed = 1 + 2 * host.memtableBytes().get() / limits.logFileBytes();
    long stale = host.log().lastRecordBeyond((int) Math.min(needed, limits.logFiles()));
    long holders =
        tablets.all().stream().filter(owned -> owned.tablet().oldestUnflushed() <= stale).count();
    return holders <= FEW_TABLETS ? stale : host.log().lastRecordBeyond(limits.logFiles());
  }

  /** The log's position is read first: a record up to it is in a memtable or an SSTable. */
  private void retireLog() throws IOException {
    long flushedThrough = host.log().delivered();
    for (OwnedTablet owned : tablets.all()) {
      flushedThrough = Math.min(flushedThrough, owned.tablet().oldestUnflushed() - 1);
    }
    host.log().retireThrough(flushedThrough);
  }
}
