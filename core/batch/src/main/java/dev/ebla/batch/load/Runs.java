package dev.ebla.batch.load;

import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.sstable.SSTableSeries;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps a merge's memory bounded, however many sorted runs there are. */
final class Runs {
  /** Each open run holds its dictionaries and a few megabytes that it has read ahead. */
  private static final int MAX_OPEN =
      (int) Math.max(4, Math.min(24, Runtime.getRuntime().maxMemory() / (40 << 20)));

  @FunctionalInterface
  interface Merge {
    void into(SSTableSeries output, List<Slice> runs) throws IOException;
  }

  private Runs() {}

  /** Merges neighbouring runs until few enough are left to open at once. Their order is kept. */
  static List<Slice> fewEnough(
      List<Slice> runs, Scratch scratch, TableSchema schema, LocalityGroup group, Merge merge)
      throws IOException {
    List<Slice> left = runs;
    while (left.size() > MAX_OPEN) {
      List<Slice> fewer = new ArrayList<>();
      int next = 0;
      // A pass ends as soon as it has merged enough, so a few runs too many cost little.
      while (next + 1 < left.size() && fewer.size() + left.size() - next > MAX_OPEN) {
        int excess = fewer.size() + left.size() - next - MAX_OPEN;
        int end = Math.min(left.size(), next + Math.min(MAX_OPEN, excess + 1));
        List<Slice> neighbours = left.subList(next, end);
        try (SSTableSeries run = scratch.newRun(schema, group)) {
          merge.into(run, neighbours);
          fewer.addAll(run.finish());
        }
        scratch.delete(neighbours);
        next = end;
      }
      fewer.addAll(left.subList(next, left.size()));
      left = fewer;
    }
    return left;
  }
}
