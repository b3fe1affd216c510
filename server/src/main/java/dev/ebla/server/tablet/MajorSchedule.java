package dev.ebla.server.tablet;

import dev.ebla.server.metadata.TabletRecord;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/**
 * When a major compaction starts by itself.
 *
 * @param interval the longest that deleted and collected cells wait for one
 * @param delay how long a tablet must have been on its server, since it may soon move back
 */
public record MajorSchedule(Duration interval, Duration delay) {
  /** The tablets of one load grow dirty together, so their turns are spread over a quarter. */
  public boolean isDue(TabletRecord tablet, long nowMicros) {
    double share = 1 - new SplittableRandom(tablet.key().hashCode()).nextDouble() / 4;
    return tablet.dirtyMicros() != 0
        && nowMicros - tablet.dirtyMicros() >= share * TimeUnit.MICROSECONDS.convert(interval);
  }
}
