package dev.ebla.storage.entry;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Walks one layer: its rows in order, and the entries of each row in order. */
public interface LayerCursor {
  /** Moves to the first row of {@code range}, at whose end the cursor then stops. */
  void seek(RowRange range) throws IOException;

  /** Moves to the last row of {@code range}. */
  void seekLast(RowRange range) throws IOException;

  /** The current row, or null after the last. */
  @Nullable Bytes row();

  /** The current row's next entry, or null after its last. */
  @Nullable Entry nextEntry() throws IOException;

  /**
   * Passes over any of the current row's entries that sort before {@code bound}, which lies between
   * two columns. It is a hint: some may still come.
   */
  void skipTo(Entry bound) throws IOException;

  /** Leaves the current row, however much of it was read. */
  void nextRow() throws IOException;
}
