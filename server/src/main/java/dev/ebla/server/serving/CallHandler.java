package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.FrameSender;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.Reply;
import dev.ebla.protocol.wire.Frame;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.node.Rpc;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The server's end of one client's call stream. It starts calls only while replies can be sent, so
 * a client that asks faster than it reads holds a bounded amount of the server's memory.
 */
final class CallHandler implements StreamObserver<Frame> {
  private static final int MOST_RUNNING_GETS = 64;
  private static final int MOST_UNSENT_BYTES = 1 << 20;

  private final RowCalls calls;
  private final ServerLock lock;
  private final ServerCallStreamObserver<Frame> client;
  private final FrameSender replies;
  private final AtomicInteger runningGets = new AtomicInteger();

  // The event loop's.
  private @Nullable ByteReader unread;
  private boolean ended;

  CallHandler(
      RowCalls calls, ServerLock lock, ServerCallStreamObserver<Frame> client, Executor eventLoop) {
    this.calls = calls;
    this.lock = lock;
    this.client = client;
    this.replies = new FrameSender(eventLoop, this::send);
  }

  void start(long largestCall) {
    client.disableAutoRequest();
    client.setOnCancelHandler(() -> ended = true);
    client.setOnReadyThreshold(MOST_UNSENT_BYTES);
    client.setOnReadyHandler(this::startCalls);
    client.onNext(Frame.newBuilder().setLargestCall(largestCall).build());
    client.request(1);
  }

  @Override
  public void onNext(Frame frame) {
    unread = Packing.reader(frame.getItems());
    startCalls();
  }

  @Override
  public void onError(Throwable error) {
    ended = true;
  }

  @Override
  public void onCompleted() {
    ended = true;
    client.onCompleted();
  }

  /**
   * Whatever stops it ends with a reply being sent or the client catching up, which call it again.
   */
  private void startCalls() {
    ByteReader in = unread;
    if (in == null || ended) {
      return;
    }
    while (in.remaining() > 0) {
      if (runningGets.get() >= MOST_RUNNING_GETS
          || replies.waitingBytes() >= MOST_UNSENT_BYTES
          || !client.isReady()) {
        return;
      }
      long id = in.readVarint();
      long tableId = in.readVarint();
      int length = in.readInt();
      handle(id, tableId, new ByteReader(in.array(), in.skip(length), length));
    }
    unread = null;
    client.request(1);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // both outcomes are sent to the client
  private void handle(long id, long tableId, ByteReader packed) {
    try {
      Call call =
          Call.readFrom(new ByteReader(packed.array(), packed.position(), packed.remaining()));
      CompletableFuture<Bytes> answer = calls.run(tableId, call, packed);
      int gets = call instanceof Call.Get ? 1 : 0;
      runningGets.addAndGet(gets);
      answer.whenComplete((body, failure) -> {
        runningGets.addAndGet(-gets);
        if (failure == null) {
          succeed(id, call, body);
        } else {
          failLate(id, call, Failures.of(failure));
        }
      });
    } catch (RuntimeException e) {
      fail(id, e);
    }
  }

  private void succeed(long id, Call call, Bytes body) {
    try {
      lock.check();
    } catch (EblaException e) {
      failLate(id, call, e);
      return;
    }
    replies.send(new Reply(id, Status.Code.OK, body)::writeTo);
  }

  /** The call was let in, so it may be in the log, unless it failed while reading or checking. */
  private void failLate(long id, Call call, EblaException failure) {
    boolean unwritten =
        failure.code() == Code.INVALID_ARGUMENT
            || failure.code() == Code.STORAGE
            || failure.code() == Code.BUSY;
    fail(id, call.isRepeatable() || unwritten ? failure : Failures.outcomeUnknown(failure));
  }

  private void fail(long id, Throwable failure) {
    Status status = Rpc.statusOf(failure);
    Bytes message = Bytes.utf8(String.valueOf(status.getDescription()));
    replies.send(new Reply(id, status.getCode(), message)::writeTo);
  }

  private void send(Frame frame) {
    if (!ended) {
      client.onNext(frame);
      startCalls();
    }
  }
}
