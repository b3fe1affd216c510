package dev.ebla.client;

import static java.util.Objects.requireNonNull;

import dev.ebla.client.EblaException.Code;
import dev.ebla.client.FailedRowsException.Failure;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes many rows without waiting for each. Every mutation applies on its own, and those of one
 * row in the order in which they were added. It is thread-safe.
 *
 * <p>A mutation that is refused as invalid affects no other. Any other failure, such as a timeout,
 * may leave a write on its way, so nothing more is sent until the failure has been thrown. Either
 * way, each mutation is applied or listed in one {@link FailedRowsException}.
 */
public final class BatchWriter implements AutoCloseable {
  /** Enough to fill every server's group commit. */
  private static final int WINDOW_BYTES = 4 << 20;

  /** A waiting thread is woken for a good part of the window, not for every reply. */
  private static final int RESUME_BYTES = WINDOW_BYTES / 4 * 3;

  private static final int MOST_FAILED_BYTES = 64 << 20;
  private static final int CALL_OVERHEAD_BYTES = 256;

  private record Write(long index, RowMutation mutation, long bytes) {}

  private final Function<RowMutation, CompletableFuture<Bytes>> sender;

  // All are guarded by this.
  /** For each row with a write in flight, the writes that wait for it. */
  private final Map<Bytes, Queue<Write>> busyRows = new HashMap<>();

  private final List<Failure> failures = new ArrayList<>();
  private long added;
  private long unfinishedBytes;
  private long failedBytes;
  private @Nullable EblaException stopped;
  private boolean closed;

  BatchWriter(Function<RowMutation, CompletableFuture<Bytes>> sender) {
    this.sender = sender;
  }

  /**
   * Starts a write, after waiting while about 4 MB of others are unanswered.
   *
   * @throws FailedRowsException as {@link #flush} does, once the writer has stopped sending or has
   *     64 MB of failed mutations. This mutation is then applied or listed too.
   */
  public void add(RowMutation mutation) {
    if (enqueue(mutation)) {
      flush();
    }
  }

  /**
   * Waits until every mutation is durable or has failed. The writer can then be used again.
   *
   * @throws FailedRowsException with the failures that have not been thrown yet
   */
  public synchronized void flush() {
    awaitAtMost(0);
    if (!failures.isEmpty()) {
      failures.sort(Comparator.comparingLong(Failure::index));
      FailedRowsException all = new FailedRowsException(failures);
      failures.clear();
      failedBytes = 0;
      stopped = null;
      throw all;
    }
  }

  /** Takes no more mutations, and flushes. */
  @Override
  public synchronized void close() {
    closed = true;
    flush();
  }

  /** Returns whether the failures so far should be thrown without waiting for a flush. */
  boolean enqueue(RowMutation mutation) {
    Write write;
    boolean failuresAreDue;
    synchronized (this) {
      if (unfinishedBytes > WINDOW_BYTES) {
        awaitAtMost(RESUME_BYTES);
      }
      if (closed) {
        throw new IllegalStateException("the writer is closed");
      }
      write = new Write(added++, mutation, mutation.size() + CALL_OVERHEAD_BYTES);
      unfinishedBytes += write.bytes();
      if (stopped != null) {
        finish(write, stopped);
        return true;
      }
      failuresAreDue = failedBytes > MOST_FAILED_BYTES;
      Queue<Write> waiting = busyRows.putIfAbsent(mutation.row(), new ArrayDeque<>(0));
      if (waiting != null) {
        waiting.add(write);
        return failuresAreDue;
      }
    }
    send(write);
    return failuresAreDue;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // both outcomes go to answered
  private void send(Write write) {
    CompletableFuture.completedFuture(write.mutation())
        .thenCompose(sender)
        .whenComplete((nothing, failure) -> {
          Write next = answered(write, failure == null ? null : Failures.of(failure));
          if (next != null) {
            send(next);
          }
        });
  }

  /** Returns the row's next write, if it is to be sent. */
  private synchronized @Nullable Write answered(Write write, @Nullable EblaException failure) {
    if (stopped == null && failure != null && failure.code() != Code.INVALID_ARGUMENT) {
      stopped =
          new EblaException(
              failure.code(),
              "not sent, as an earlier write failed: " + failure.getMessage(),
              failure);
    }
    finish(write, failure);
    Bytes row = write.mutation().row();
    Queue<Write> waiting = requireNonNull(busyRows.get(row));
    while (stopped != null && !waiting.isEmpty()) {
      finish(waiting.remove(), stopped);
    }
    if (waiting.isEmpty()) {
      busyRows.remove(row);
    }
    return waiting.poll();
  }

  private void finish(Write write, @Nullable EblaException failure) {
    if (failure != null) {
      failures.add(new Failure(write.index(), write.mutation(), failure));
      failedBytes += write.bytes();
    }
    boolean wasFull = unfinishedBytes > RESUME_BYTES;
    unfinishedBytes -= write.bytes();
    if (unfinishedBytes == 0 || (wasFull && unfinishedBytes <= RESUME_BYTES)) {
      notifyAll();
    }
  }

  private void awaitAtMost(long bytes) {
    try {
      while (unfinishedBytes > bytes) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.of(e);
    }
  }
}
