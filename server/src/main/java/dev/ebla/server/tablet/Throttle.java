package dev.ebla.server.tablet;

import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Keeps one compaction to a share of its thread's time, by resting after each short stint. Time
 * stands for both processor and disk, so no rate has to be tuned to the machine.
 */
public final class Throttle {
  private static final long STINT_NANOS = 5_000_000;

  /** A long stint was a wait, such as for a sync, and took little from others. */
  private static final long LONGEST_STINT_NANOS = 10 * STINT_NANOS;

  private final int percent;
  private final BooleanSupplier shouldYield;
  private final LongSupplier nanoTime;
  private final LongConsumer sleep;
  private long stintBegan;

  /** {@code shouldYield} is asked after each stint. */
  public Throttle(
      int percent, BooleanSupplier shouldYield, LongSupplier nanoTime, LongConsumer sleep) {
    this.percent = percent;
    this.shouldYield = shouldYield;
    this.nanoTime = nanoTime;
    this.sleep = sleep;
    this.stintBegan = nanoTime.getAsLong();
  }

  /** Call often. */
  void pace() {
    long worked = nanoTime.getAsLong() - stintBegan;
    if (worked >= STINT_NANOS) {
      if (shouldYield.getAsBoolean()) {
        sleep.accept(Math.min(worked, LONGEST_STINT_NANOS) * (100 - percent) / percent);
      }
      stintBegan = nanoTime.getAsLong();
    }
  }
}
