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
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stream that carries all single-row calls to one server. Once broken, it is replaced. */
final class CallStream implements StreamObserver<Frame> {
  private final String address;
  private final Consumer<String> onLost;
  private final FrameSender sender;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, RowCall> unanswered = new ConcurrentHashMap<>();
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
    sender.send(
        out -> {
          unanswered.put(id, call);
          out.writeVarint(id).writeVarint(call.tableId()).writeBytes(call.packed());
        });
    EblaException broken = failure;
    if (broken != null) {
      fail(id, broken);
    }
  }

  void expireCalls() {
    unanswered.forEach(
        (id, call) -> {
          if (call.isOverdue()) {
            fail(id, Failures.unavailable(address + " did not answer"));
          }
        });
  }

  void fail(EblaException cause) {
    failure = cause;
    unanswered.keySet().forEach(id -> fail(id, cause));
  }

  @Override
  public void onNext(Frame frame) {
    ByteReader in = Packing.reader(frame.getItems());
    while (in.remaining() > 0) {
      Reply reply = Reply.readFrom(in);
      if (reply.code() != Status.Code.OK) {
        Status status = reply.code().toStatus().withDescription(reply.body().toUtf8());
        fail(reply.id(), Failures.of(status));
      } else {
        RowCall call = unanswered.remove(reply.id());
        if (call != null) {
          call.succeed(reply.body());
        }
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

  private void fail(long id, EblaException cause) {
    RowCall call = unanswered.remove(id);
    if (call != null) {
      call.fail(cause);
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
