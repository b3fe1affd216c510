package dev.ebla.batch.changes;

import dev.ebla.batch.lease.Lease;
import dev.ebla.batch.read.PieceReader;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.model.RowChange;
import dev.ebla.model.Selection;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a split whose selected cells differ. Each must fit in memory, twice. */
public final class ChangeReader implements Closeable {
  private final Lease earlier;
  private final SplitReader<RowChange> changes;

  public ChangeReader(ChangeSplit split, Configuration conf, Selection selection)
      throws IOException {
    earlier = split.before().lease();
    changes =
        new SplitReader<>(
            split.after(),
            PieceReader.of(conf, split.before(), split.after()),
            (reader, piece) -> new Comparison(reader, split, piece, selection));
  }

  /** The next change in key order; null after the last. */
  public @Nullable RowChange next() throws IOException {
    earlier.keep();
    return changes.next();
  }

  /** The share of the split's tablets that have been read, from 0 to 1. */
  public float progress() {
    return changes.progress();
  }

  @Override
  public void close() {
    changes.close();
  }
}
