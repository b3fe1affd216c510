package dev.ebla.mapreduce;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A job has failed or was killed. If it ran in this process, the cause is what its task threw. */
public final class JobFailedException extends IOException {
  private static final long serialVersionUID = 1;

  JobFailedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
