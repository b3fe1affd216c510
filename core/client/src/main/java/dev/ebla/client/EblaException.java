package dev.ebla.client;

import org.jspecify.annotations.Nullable;

/** A call that failed. The message is one line, and names the cause and any remedy. */
public sealed class EblaException extends RuntimeException permits FailedRowsException {
  private static final long serialVersionUID = 1;

  /** What went wrong, for programs. */
  public enum Code {
    /** The request was refused, and changed nothing. */
    INVALID_ARGUMENT,
    /** The table, snapshot or load does not exist, or no longer does. */
    NOT_FOUND,
    ALREADY_EXISTS,
    /** An overwrite came between the rows that a scan has returned and the rest. */
    CONFLICT,
    /** No server answers at any known address. */
    UNREACHABLE,
    /** A tablet or the master is between servers. The client retries until its timeout. */
    UNAVAILABLE,
    /** A tablet is paused, or its server short of memory. The client retries until its timeout. */
    BUSY,
    /** The timeout passed. A write may or may not have been applied. */
    TIMED_OUT,
    /** An increment, append or conditional write got no answer. It applied once, or not at all. */
    OUTCOME_UNKNOWN,
    /** A file is damaged, or the file system failed. */
    STORAGE,
    /** The client was closed, or the calling thread interrupted. A write may still apply. */
    CANCELLED,
    INTERNAL
  }

  private final Code code;

  public EblaException(Code code, String message) {
    this(code, message, null);
  }

  public EblaException(Code code, String message, @Nullable Throwable cause) {
    super(message.lines().findFirst().orElse(""), cause);
    this.code = code;
  }

  public Code code() {
    return code;
  }
}
