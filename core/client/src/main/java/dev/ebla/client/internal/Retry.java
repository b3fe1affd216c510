package dev.ebla.client.internal;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The patience of one operation: which failures it outlasts, how long it waits, and until when. */
public final class Retry {
  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

  /** A cluster that is wholly silent is more likely gone than recovering. */
  private static final long UNREACHABLE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Duration timeout;
  private final long start = System.nanoTime();
  private long lastReached = start;
  private long excused;
  private long pause = FIRST_PAUSE_NANOS;

  public Retry(Duration timeout) {
    this.timeout = timeout;
  }

  /** Repeats {@code attempt} on this thread until it succeeds or fails for good. */
  public <T> T run(Supplier<T> attempt) {
    while (true) {
      try {
        return attempt.get();
      } catch (EblaException | StatusRuntimeException e) {
        sleep(pauseAfter(Failures.of(e)));
      }
    }
  }

  /** Leaves an attempt's own time off the clock. Only the longest is left off, so retries end. */
  <T> T excusing(Supplier<T> work) {
    long began = System.nanoTime();
    try {
      return work.get();
    } finally {
      excused = Math.max(excused, System.nanoTime() - began);
    }
  }

  long remainingNanos() {
    return timeout.toNanos() + excused - (System.nanoTime() - start);
  }

  /** The nanoseconds to wait before the next attempt. Throws if there is to be none. */
  long pauseAfter(EblaException failure) {
    long now = System.nanoTime();
    switch (failure.code()) {
      case UNAVAILABLE, BUSY -> lastReached = now;
      case UNREACHABLE -> {
        if (now - lastReached > UNREACHABLE_NANOS) {
          throw failure;
        }
      }
      default -> throw failure;
    }
    if (remainingNanos() <= 0) {
      throw timedOut(failure);
    }
    pause = Math.min(pause + pause / 2, LONGEST_PAUSE_NANOS);
    return Math.min(ThreadLocalRandom.current().nextLong(pause / 2, pause), remainingNanos());
  }

  EblaException timedOut(EblaException last) {
    String message = "gave up after " + timeout.toMillis() / 1e3 + " s: " + last.getMessage();
    return new EblaException(Code.TIMED_OUT, message, last);
  }

  /**
   * Throws {@link IllegalArgumentException} unless a timeout is positive and fits in nanoseconds.
   */
  public static Duration checked(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero() || timeout.toDays() > 36_500) {
      throw new IllegalArgumentException(
          "a timeout must be positive, and at most 100 years, but is " + timeout);
    }
    return timeout;
  }

  private static void sleep(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.of(e);
    }
  }
}
