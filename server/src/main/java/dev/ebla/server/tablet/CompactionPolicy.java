package dev.ebla.server.tablet;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Chooses which adjacent slices of a locality group to merge. What costs a read is depth: how many
 * slices hold one row. A load's many files side by side are one layer, and are left alone. Small
 * files side by side, as from writes in key order, are merged only to keep their number down.
 */
public record CompactionPolicy(int maxDepth) {
  private static final long SMALL_FILE_BYTES = 32 << 20;
  private static final int MAX_SMALL_FILES = 16;
  private static final int MAX_INPUTS = 32;

  /** Needs no I/O. */
  public boolean isDue(TableSchema schema, SliceStack stack) {
    return schema.groups().stream()
        .map(group -> stack.ofGroup(group.id()))
        .anyMatch(slices -> isTooDeep(slices) || !smallRun(slices).isEmpty());
  }

  /** Whether some row lies in more than {@code times} the slices that it should. */
  public boolean isBehind(TableSchema schema, SliceStack stack, int times) {
    CompactionPolicy laxer = new CompactionPolicy(times * maxDepth);
    return schema.groups().stream().anyMatch(group -> laxer.isTooDeep(stack.ofGroup(group.id())));
  }

  /** Two or more adjacent slices, newest first; or none, if nothing is due. */
  List<Slice> choose(List<Slice> group, SSTableStore store) throws IOException {
    boolean tooDeep = isTooDeep(group);
    List<Slice> candidates = tooDeep ? group : smallRun(group);
    long[] sizes = new long[candidates.size()];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = Math.max(1, store.bytesIn(new SliceStack(List.of(candidates.get(i)))));
    }
    return best(candidates, sizes, tooDeep);
  }

  /**
   * Of the runs that would help, the one whose largest slice is the least part of the output, and
   * so grows the most: a byte is then rewritten a logarithmic number of times.
   */
  static List<Slice> best(List<Slice> slices, long[] sizes, boolean mustOverlap) {
    List<Slice> best = List.of();
    double bestShare = Double.MAX_VALUE;
    for (int first = 0; first < sizes.length; first++) {
      long total = sizes[first];
      long largest = total;
      boolean helps = !mustOverlap;
      for (int last = first + 1; last < Math.min(sizes.length, first + MAX_INPUTS); last++) {
        RowRange added = slices.get(last).range();
        helps =
            helps || slices.subList(first, last).stream().anyMatch(s -> s.range().overlaps(added));
        total += sizes[last];
        largest = Math.max(largest, sizes[last]);
        if (helps && (double) largest / total < bestShare) {
          bestShare = (double) largest / total;
          best = slices.subList(first, last + 1);
        }
      }
    }
    // Slices that overlap can lie further apart than one merge reaches. This brings them closer.
    return best.isEmpty() && mustOverlap ? best(slices, sizes, false) : best;
  }

  private boolean isTooDeep(List<Slice> slices) {
    if (slices.size() <= maxDepth) {
      return false;
    }
    NavigableMap<Bytes, Integer> steps = new TreeMap<>();
    for (Slice slice : slices) {
      steps.merge(slice.range().start(), 1, Integer::sum);
      Bytes end = slice.range().end();
      if (end != null) {
        steps.merge(end, -1, Integer::sum);
      }
    }
    int depth = 0;
    for (int step : steps.values()) {
      depth += step;
      if (depth > maxDepth) {
        return true;
      }
    }
    return false;
  }

  /** The first run of small files that is too long, or none. */
  private static List<Slice> smallRun(List<Slice> slices) {
    int first = 0;
    for (int i = 0; i <= slices.size(); i++) {
      if (i == slices.size() || slices.get(i).fileBytes() >= SMALL_FILE_BYTES) {
        if (i - first > MAX_SMALL_FILES) {
          return slices.subList(first, i);
        }
        first = i + 1;
      }
    }
    return List.of();
  }
}
