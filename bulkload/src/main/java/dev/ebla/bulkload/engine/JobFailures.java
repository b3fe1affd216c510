package dev.ebla.bulkload.engine;

import com.google.common.base.Throwables;
import dev.ebla.bulkload.input.BadInputException;
import java.io.IOException;
import java.io.InterruptedIOException;

/** Makes every engine fail as the local one does. */
final class JobFailures {
  private JobFailures() {}

  static InterruptedIOException interrupted() {
    return new InterruptedIOException("the load was interrupted; nothing was loaded");
  }

  /** Throws the fault of the input that is behind a failed job, or else returns an exception. */
  static IOException of(Exception failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      Throwables.throwIfInstanceOf(cause, BadInputException.class);
    }
    return new IOException(failure);
  }
}
