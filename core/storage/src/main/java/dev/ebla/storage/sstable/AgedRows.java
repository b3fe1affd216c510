package dev.ebla.storage.sstable;

import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Finds old cells from the files' indexes alone. */
public final class AgedRows {
  private AgedRows() {}

  /** The rows of every block that has a cell with a timestamp of at most {@code micros}. */
  public static RowSet in(SSTableStore store, SliceStack stack, long micros) throws IOException {
    List<RowRange> ranges = new ArrayList<>();
    for (Slice slice : stack.slices()) {
      for (BlockInfo block : store.table(slice).index.blocks()) {
        if (block.oldest() <= micros || (block.hasUnstamped() && slice.timestamp() <= micros)) {
          ranges.add(
              new RowRange(block.firstKey(), block.lastKey().successor()).intersect(slice.range()));
        }
      }
    }
    return new RowSet(ranges);
  }
}
