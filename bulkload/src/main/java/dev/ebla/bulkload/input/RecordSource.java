package dev.ebla.bulkload.input;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one portion. */
public interface RecordSource extends Closeable {
  /** The next records, valid until the next call; null after the last. */
  @Nullable Records next() throws IOException;

  /** About how many of the portion's bytes are behind. */
  long bytesRead();
}
