package dev.ebla.server.node;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.wire.Nothing;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a unary call from a thread that may block. */
public final class Rpc {
  private static final Logger LOG = LoggerFactory.getLogger(Rpc.class);

  /** Work with no result. */
  public interface Action {
    void run() throws IOException, InterruptedException;
  }

  private Rpc() {}

  public static <T> void answer(Executor executor, StreamObserver<T> caller, Callable<T> work) {
    stream(executor, caller, () -> caller.onNext(call(work)));
  }

  public static void perform(Executor executor, StreamObserver<Nothing> caller, Action work) {
    stream(
        executor,
        caller,
        () -> {
          work.run();
          caller.onNext(Nothing.getDefaultInstance());
        });
  }

  /** Ends the call when {@code work}, which sends the replies, has run. */
  public static void stream(Executor executor, StreamObserver<?> caller, Action work) {
    // With a handler set, replying to a caller who has gone does nothing instead of throwing.
    ((ServerCallStreamObserver<?>) caller).setOnCancelHandler(() -> {});
    Runnable task =
        () -> {
          try {
            work.run();
            caller.onCompleted();
          } catch (IOException | InterruptedException | RuntimeException | Error e) {
            caller.onError(statusOf(e).asException());
          }
        };
    try {
      executor.execute(task);
    } catch (RejectedExecutionException e) {
      caller.onError(statusOf(e).asException());
    }
  }

  /** Also logs the failures that are the server's fault, since only one line reaches the caller. */
  public static Status statusOf(Throwable error) {
    EblaException failure = Failures.of(error);
    if (failure.code() == EblaException.Code.INTERNAL
        || failure.code() == EblaException.Code.STORAGE) {
      LOG.error("A call failed", error);
    }
    return Failures.toStatus(failure);
  }

  private static <T> T call(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw Failures.of(e);
    }
  }
}
