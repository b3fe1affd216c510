package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.protocol.MetadataRows;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * The writes' part of a server's memory: the memtables, and half as much again for writes on their
 * way there. A write that finds either full is turned away, and its client sends it again.
 */
final class WriteBudget {
  /** A write is held as a call, and in the log's buffer, which grows by doubling. */
  private static final int COPIES = 3;

  /** A flush holds several copies of a value, beside all else that the server keeps. */
  private static final int LARGEST_WRITES_IN_A_HEAP = 10;

  private static final int CALL_BYTES = 300;
  private static final int CHANGE_BYTES = 120;

  private final String server;
  private final LongSupplier memtableBytes;
  private final long memtableLimit;
  private final long largestWrite;
  private final AtomicLong onTheirWay = new AtomicLong();

  WriteBudget(String server, LongSupplier memtableBytes, long memtableLimit, long heapBytes) {
    this.server = server;
    this.memtableBytes = memtableBytes;
    this.memtableLimit = memtableLimit;
    this.largestWrite = heapBytes / LARGEST_WRITES_IN_A_HEAP;
  }

  long largestWrite() {
    return largestWrite;
  }

  /**
   * Returns the charge, to be given to {@link #release} when the write has ended. METADATA is
   * exempt, since the flushes that free memory have to write to it.
   *
   * @param changes how many cells it sets or deletes, each of which becomes several objects
   */
  long admit(long tableId, int packedBytes, int changes) {
    if (MetadataRows.isSystem(tableId)) {
      return 0;
    }
    long size = packedBytes + (long) changes * CHANGE_BYTES;
    if (size > largestWrite) {
      throw new IllegalArgumentException(
          "a write that takes %d bytes is above the %d that the heap of %s allows; raise its -Xmx"
              .formatted(size, largestWrite, server));
    }
    // The write's own size is left out, or small ones could keep a large one waiting for ever.
    if (memtableBytes.getAsLong() > memtableLimit || onTheirWay.get() > memtableLimit / 2) {
      throw new EblaException(Code.BUSY, server + " takes no writes until it has caught up");
    }
    long charge = COPIES * size + CALL_BYTES;
    onTheirWay.addAndGet(charge);
    return charge;
  }

  void release(long charge) {
    onTheirWay.addAndGet(-charge);
  }
}
