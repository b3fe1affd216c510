package dev.ebla.storage.commitlog;

/**
 * How long a sync may take before the log's other writer takes over. The time doubles with each
 * swap, or the writers would displace each other for ever on a file system that is slow throughout,
 * and it halves again for each calm spell.
 */
final class Patience {
  static final long LEAST_NANOS = 200_000_000;

  private static final long CALM_NANOS = 10_000_000_000L;

  /** 20 MB a second. */
  private static final long NANOS_PER_BYTE = 50;

  private long doublings;
  private long lastSwap;

  /** Whether to swap now. */
  boolean runsOut(long syncStart, long now, int bytes) {
    long kept = doublings == 0 ? 0 : Math.max(0, doublings - (syncStart - lastSwap) / CALM_NANOS);
    if (now - syncStart <= (LEAST_NANOS + bytes * NANOS_PER_BYTE) << kept) {
      return false;
    }
    doublings = kept + 1;
    lastSwap = now;
    return true;
  }
}
