package dev.ebla.client.internal;

import com.google.common.base.Throwables;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.codec.CorruptDataException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/** Turns any failure into an {@link EblaException}, and that to and from a gRPC status. */
public final class Failures {
  private Failures() {}

  public static EblaException unavailable(String message) {
    return new EblaException(Code.UNAVAILABLE, message);
  }

  /** For a call that must not be sent again, and may have been applied before this failure. */
  public static EblaException outcomeUnknown(EblaException cause) {
    return new EblaException(
        Code.OUTCOME_UNKNOWN,
        "the write may or may not have been applied, so read the row before repeating it: "
            + cause.getMessage(),
        cause);
  }

  public static EblaException of(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof EblaException known) {
      return known;
    }
    if (cause != null
        && (failure instanceof CompletionException
            || failure instanceof ExecutionException
            || failure instanceof UncheckedIOException)) {
      return of(cause);
    }
    if (failure instanceof StatusRuntimeException rpc) {
      return of(rpc.getStatus());
    }
    if (failure instanceof InterruptedException) {
      return new EblaException(Code.CANCELLED, "interrupted", failure);
    }
    if (failure instanceof RejectedExecutionException) {
      return new EblaException(Code.CANCELLED, "the connection is closed", failure);
    }
    String message = Objects.toString(failure.getMessage(), failure.toString());
    if (failure instanceof IllegalArgumentException) {
      return new EblaException(Code.INVALID_ARGUMENT, message, failure);
    }
    if (failure instanceof IOException || failure instanceof CorruptDataException) {
      return new EblaException(Code.STORAGE, message, failure);
    }
    return new EblaException(Code.INTERNAL, failure.toString(), failure);
  }

  /** A status with a cause was made on this side, by a connection that broke. */
  public static EblaException of(Status status) {
    Throwable cause = status.getCause();
    if (status.getCode() == Status.Code.DEADLINE_EXCEEDED || gaveUpOnChannel(status)) {
      return unavailable("the server does not answer");
    }
    String message = Objects.toString(status.getDescription(), status.getCode().name());
    if (cause != null) {
      Throwable root = Throwables.getRootCause(cause);
      return new EblaException(
          Code.UNAVAILABLE, Objects.toString(root.getMessage(), message), cause);
    }
    Code code =
        switch (status.getCode()) {
          case INVALID_ARGUMENT, RESOURCE_EXHAUSTED -> Code.INVALID_ARGUMENT;
          case NOT_FOUND -> Code.NOT_FOUND;
          case ALREADY_EXISTS -> Code.ALREADY_EXISTS;
          case FAILED_PRECONDITION -> Code.CONFLICT;
          case ABORTED -> Code.BUSY;
          case OUT_OF_RANGE -> Code.OUTCOME_UNKNOWN;
          case DATA_LOSS -> Code.STORAGE;
          case UNKNOWN -> Code.INTERNAL;
          default -> Code.UNAVAILABLE;
        };
    return new EblaException(code, message);
  }

  private static boolean gaveUpOnChannel(Status status) {
    return Objects.toString(status.getDescription(), "").startsWith("Channel shutdown");
  }

  /** What a server answers. Its own timeouts and shutdown are reasons for the caller to retry. */
  public static Status toStatus(EblaException failure) {
    Status status =
        switch (failure.code()) {
          case INVALID_ARGUMENT -> Status.INVALID_ARGUMENT;
          case NOT_FOUND -> Status.NOT_FOUND;
          case ALREADY_EXISTS -> Status.ALREADY_EXISTS;
          case CONFLICT -> Status.FAILED_PRECONDITION;
          case BUSY -> Status.ABORTED;
          // gRPC has no code for this, and never gives this one by itself.
          case OUTCOME_UNKNOWN -> Status.OUT_OF_RANGE;
          case STORAGE -> Status.DATA_LOSS;
          case INTERNAL -> Status.UNKNOWN;
          case UNAVAILABLE, UNREACHABLE, TIMED_OUT, CANCELLED -> Status.UNAVAILABLE;
        };
    return status.withDescription(failure.getMessage());
  }

  /** Waits for a result. A failure is thrown anew, so that it has the caller's stack. */
  public static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw of(e);
    } catch (ExecutionException e) {
      EblaException failure = of(e);
      throw new EblaException(failure.code(), String.valueOf(failure.getMessage()), failure);
    }
  }
}
