package dev.ebla.server.node;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** Microseconds since 1970 that never run back, whatever the machine's clock does. */
public final class ServerClock {
  private final InstantSource source;
  private final AtomicLong latest = new AtomicLong();

  public ServerClock(InstantSource source) {
    this.source = source;
  }

  public long now() {
    return latest.accumulateAndGet(read(), Math::max);
  }

  /** A time later than any that this clock has given or been advanced to. */
  public long next() {
    return latest.accumulateAndGet(read(), (last, wall) -> Math.max(last + 1, wall));
  }

  /** Catches up with a timestamp that another server chose. */
  public void advanceTo(long micros) {
    latest.accumulateAndGet(micros, Math::max);
  }

  private long read() {
    Instant now = source.instant();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
  }
}
