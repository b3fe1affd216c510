package dev.ebla.client.internal;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.Location;
import dev.ebla.protocol.Packing;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One single-row call, followed from server to server until it is answered or out of time. */
final class RowCall {
  /** A frame that is too large would break the stream, and every other call on it. */
  private static final int LARGEST_CALL_BYTES = Packing.MAX_MESSAGE_BYTES - (1 << 20);

  private final Connection connection;
  private final TableDescriptor table;
  private final Bytes row;
  private final Bytes packed;
  private final boolean repeatable;
  private final Retry retry;
  private final CompletableFuture<Bytes> reply = new CompletableFuture<>();
  private @Nullable Location sentTo;
  private volatile @Nullable EblaException lastFailure;

  RowCall(Connection connection, TableDescriptor table, Call call, Duration timeout) {
    this.connection = connection;
    this.table = table;
    this.row = call.row();
    this.repeatable = call.isRepeatable();
    this.retry = new Retry(timeout);
    ByteWriter out = new ByteWriter();
    call.writeTo(out);
    Limits.check(
        "a request",
        out.size(),
        call instanceof Call.Get ? Limits.READ_REQUEST_BYTES : LARGEST_CALL_BYTES);
    this.packed = out.toBytes();
  }

  /** Never blocks: a tablet that is not in the cache is looked up on another thread. */
  CompletableFuture<Bytes> start() {
    Location cached = connection.locator().cached(table, row);
    if (cached != null) {
      sendTo(() -> cached);
    } else {
      sendAfter(0);
    }
    return reply;
  }

  long tableId() {
    return table.id();
  }

  Bytes packed() {
    return packed;
  }

  boolean isRepeatable() {
    return repeatable;
  }

  boolean isOverdue() {
    return retry.remainingNanos() <= 0;
  }

  void succeed(Bytes body) {
    reply.complete(body);
  }

  void fail(EblaException failure) {
    if (sentTo != null
        && (failure.code() == Code.UNAVAILABLE || failure.code() == Code.OUTCOME_UNKNOWN)) {
      connection.locator().forget(table, sentTo);
    }
    sentTo = null;
    lastFailure = failure;
    try {
      sendAfter(retry.pauseAfter(failure));
    } catch (EblaException last) {
      abandon(last);
    }
  }

  void abandon(EblaException failure) {
    reply.completeExceptionally(failure);
  }

  /** Ends a call that is overdue while it waits to be sent. */
  void expire() {
    EblaException last = lastFailure;
    abandon(
        retry.timedOut(
            last != null ? last : Failures.unavailable("the row's tablet has not been found")));
  }

  private void sendAfter(long nanos) {
    connection.later(nanos, this, () -> sendTo(this::lookUp));
  }

  private Location lookUp() {
    try {
      return connection.locator().locate(table, row);
    } finally {
      connection.stopWaiting(this);
    }
  }

  private void sendTo(Supplier<Location> tablet) {
    try {
      sentTo = tablet.get();
      if (!reply.isDone()) {
        connection.links().stream(Locator.addressOf(sentTo)).send(this);
      }
    } catch (RuntimeException e) {
      fail(Failures.of(e));
    }
  }
}
