package dev.ebla.testkit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * A cluster's time, which stands still until the test moves it. It gives cells their timestamps,
 * and decides what families' age rules collect and when leases end.
 */
public final class TestClock implements InstantSource {
  private Instant now;

  TestClock(Instant start) {
    now = start;
  }

  @Override
  public synchronized Instant instant() {
    return now;
  }

  public synchronized void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException(
          "a cluster's clock never runs back; begin earlier with EblaExtension.startingAt");
    }
    now = now.plus(time);
  }
}
