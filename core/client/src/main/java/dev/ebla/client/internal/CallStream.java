package dev.ebla.client.internal;

import dev.ebla.client.EblaException;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.protocol.FrameSender;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.Reply;
import dev.ebla.protocol.Transport;
import dev.ebla.protocol.wire.DataGrpc;
import dev.ebla.protocol.wire.Frame;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stream that carries all single-row calls to one server. Once broken, it is replaced.
 *
 * <p>A call that must not be repeated is held until the server has been heard from. If the server
 * was dead all along, the call is then known not to have left, and can go to the tablet's next one.
 * So is a large call, until the server has said how much it can take.
 */
final class CallStream implements StreamObserver<Frame> {
  private static final int LARGE_CALL_BYTES = 1 << 20;

  private final String address;
  private final Consumer<String> onLost;
  private final FrameSender sender;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, RowCall> unanswered = new ConcurrentHashMap<>();
  private final Map<Long, RowCall> held = new ConcurrentHashMap<>();
  private volatile boolean reached;
  private volatile long largestCall = Long.MAX_VALUE;
  private volatile @Nullable EblaException failure;

  CallStream(String address, Transport.Link link, Consumer<String> onLost) {
    this.onLost = onLost;
    this.address = address;
    this.sender = new FrameSender(link.eventLoop(), new Opener(link.channel()));
  }

  boolean isOpen() {
    return failure == null;
  }

  void send(RowCall call) {
    long id = lastId.incrementAndGet();
    if (reached || (call.isRepeatable() && call.packed().size() < LARGE_CALL_BYTES)) {
      transmit(id, call);
      return;
    }
    held.put(id, call);
    sender.send(out -> {});
    EblaException broken = failure;
    if (broken != null) {
      giveUp(id, broken);
    } else if (reached) {
      release(id);
    }
  }

  void expireCalls() {
    for (Map<Long, RowCall> calls : List.of(held, unanswered)) {
      calls.forEach((id, call) -> {
        if (call.isOverdue()) {
          giveUp(id, Failures.unavailable(address + " did not answer"));
        }
      });
    }
  }

  void fail(EblaException cause) {
    failure = cause;
    held.keySet().forEach(id -> giveUp(id, cause));
    unanswered.keySet().forEach(id -> giveUp(id, cause));
  }

  @Override
  public void onNext(Frame frame) {
    if (!reached) {
      largestCall = frame.getLargestCall();
      reached = true;
      held.keySet().forEach(this::release);
    }
    ByteReader in = Packing.reader(frame.getItems());
    while (in.remaining() > 0) {
      Reply reply = Reply.readFrom(in);
      RowCall call = unanswered.remove(reply.id());
      if (call == null) {
        continue;
      }
      if (reply.code() == Status.Code.OK) {
        call.succeed(reply.body());
      } else {
        call.fail(Failures.of(reply.code().toStatus().withDescription(reply.body().toUtf8())));
      }
    }
  }

  @Override
  public void onError(Throwable error) {
    onLost.accept(address);
    fail(Failures.unavailable("lost " + address + ": " + Failures.of(error).getMessage()));
  }

  @Override
  public void onCompleted() {
    fail(Failures.unavailable(address + " ended the stream"));
  }

  private void release(long id) {
    RowCall call = held.remove(id);
    if (call != null) {
      transmit(id, call);
    }
  }

  private void transmit(long id, RowCall call) {
    if (call.packed().size() > largestCall) {
      call.abandon(
          new EblaException(
              EblaException.Code.INVALID_ARGUMENT,
              "a request of %d bytes is above the %d that the heap of %s allows; raise its -Xmx"
                  .formatted(call.packed().size(), largestCall, address)));
      return;
    }
    sender.send(out -> {
      unanswered.put(id, call);
      out.writeVarint(id).writeVarint(call.tableId()).writeBytes(call.packed());
    });
    EblaException broken = failure;
    if (broken != null) {
      giveUp(id, broken);
    }
  }

  /** Stops waiting for the server, which has not said what became of the call. */
  private void giveUp(long id, EblaException cause) {
    RowCall unsent = held.remove(id);
    if (unsent != null) {
      unsent.fail(cause);
      return;
    }
    RowCall sent = unanswered.remove(id);
    if (sent != null) {
      sent.fail(sent.isRepeatable() ? cause : Failures.outcomeUnknown(cause));
    }
  }

  /** Starts the RPC with its first frame, so that only the event loop ever touches it. */
  private final class Opener implements Consumer<Frame> {
    private final Channel channel;
    private @Nullable StreamObserver<Frame> requests;

    Opener(Channel channel) {
      this.channel = channel;
    }

    @Override
    public void accept(Frame frame) {
      if (requests == null) {
        requests = DataGrpc.newStub(channel).calls(CallStream.this);
      }
      requests.onNext(frame);
    }
  }
}
