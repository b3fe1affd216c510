package dev.ebla.server.node;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that one thread repeats: at an interval, when woken, and sooner after a failure. */
public final class Chore {
  private static final Logger LOG = LoggerFactory.getLogger(Chore.class);
  private static final long FIRST_RETRY_MILLIS = 20;
  private static final long LONGEST_RETRY_MILLIS = 5_000;

  private final String name;
  private final Duration interval;
  private final Rpc.Action work;
  private final Semaphore wakeUps = new Semaphore(0);

  Chore(String name, Duration interval, Rpc.Action work) {
    this.name = name;
    this.interval = interval;
    this.work = work;
  }

  /** The work will start again after this call. */
  public void wake() {
    wakeUps.release();
  }

  void repeatUntil(BooleanSupplier stopped) {
    long retry = FIRST_RETRY_MILLIS;
    long pause = interval.toMillis();
    try {
      while (!stopped.getAsBoolean()) {
        if (wakeUps.tryAcquire(pause, TimeUnit.MILLISECONDS)) {
          wakeUps.drainPermits();
        }
        try {
          work.run();
          retry = FIRST_RETRY_MILLIS;
          pause = interval.toMillis();
        } catch (IOException | RuntimeException e) {
          if (!stopped.getAsBoolean()) {
            report(e);
          }
          pause = Math.min(retry, interval.toMillis());
          retry = Math.min(2 * retry, LONGEST_RETRY_MILLIS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void report(Exception failure) {
    if (Failures.of(failure).code() == EblaException.Code.UNAVAILABLE) {
      LOG.info("The {} will try again: {}", name, failure.getMessage());
    } else {
      LOG.warn("The {} failed, and will try again", name, failure);
    }
  }
}
