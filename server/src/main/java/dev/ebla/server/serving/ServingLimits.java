package dev.ebla.server.serving;

import dev.ebla.server.tablet.MajorSchedule;
import java.time.Duration;

/**
 * A tablet server's sizes. docs/cluster.md describes the settings behind them.
 *
 * @param memtableBytes for all memtables together; writers wait while they are larger
 * @param flushBytes for one tablet's memtable
 * @param compactionPercent the share of its time that a compaction works while there are requests
 */
public record ServingLimits(
    long cacheBytes,
    long memtableBytes,
    long flushBytes,
    long logFileBytes,
    int logFiles,
    int maxDepth,
    int compactionPercent,
    MajorSchedule majors,
    Duration loadPause,
    Duration lockLease) {
  long scanCacheBytes() {
    return cacheBytes / 8;
  }

  long blockCacheBytes() {
    return cacheBytes - scanCacheBytes();
  }
}
