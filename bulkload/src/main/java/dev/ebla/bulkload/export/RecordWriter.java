package dev.ebla.bulkload.export;

import dev.ebla.model.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes records to a stream. Closing it ends the file, and closes the stream. */
public interface RecordWriter extends Closeable {
  /** Takes one value for each field, as a cell of its type would hold it. */
  void write(List<@Nullable Bytes> cells) throws IOException;
}
