package dev.ebla.storage.commitlog;

import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** A log that has lost records which may have been acknowledged. */
public final class DamagedLogException extends IOException {
  private static final long serialVersionUID = 1;

  DamagedLogException(Path where, String problem) {
    super("commit log " + where + " " + problem);
  }
}
