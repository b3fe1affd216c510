package dev.ebla.batch.load;

import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.vector.Picks;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.TypedRows;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Merges sorted runs of typed rows. It compares keys alone, and the sink then gathers the chosen
 * rows column by column.
 */
final class RunMerge {
  private static final int PICKS = 4096;

  private final TypedSchema schema;
  private final Duplicates duplicates;
  private final SortedRows.Sink sink;
  private final int[] sourceOf = new int[PICKS];
  private final int[] rowOf = new int[PICKS];

  RunMerge(TypedSchema schema, Duplicates duplicates, SortedRows.Sink sink) {
    this.schema = schema;
    this.duplicates = duplicates;
    this.sink = sink;
  }

  /** Takes runs in the order of the input, and returns the number of rows that stand. */
  long merge(List<RunCursor> inOrder) throws IOException {
    RunCursor[] runs = inOrder.stream().filter(RunCursor::hasRow).toArray(RunCursor[]::new);
    TypedRows[] blocks = new TypedRows[runs.length];
    IntHeapPriorityQueue queue =
        new IntHeapPriorityQueue((a, b) -> {
          int order = blocks[a].keys().compare(runs[a].row, blocks[b].keys(), runs[b].row);
          return order != 0 ? order : b - a;
        });
    for (int run = 0; run < runs.length; run++) {
      blocks[run] = runs[run].block;
      queue.enqueue(run);
    }
    Picks picks = new Picks(Arrays.asList(blocks), sourceOf, rowOf);
    Strings lastKeys = Strings.EMPTY;
    int lastRow = -1;
    int picked = 0;
    long rows = 0;
    while (!queue.isEmpty()) {
      int first = queue.firstInt();
      RunCursor run = runs[first];
      Strings keys = run.block.keys();
      if (lastRow < 0 || keys.compare(run.row, lastKeys, lastRow) != 0) {
        lastKeys = keys;
        lastRow = run.row;
        sourceOf[picked] = first;
        rowOf[picked++] = run.row;
      } else if (duplicates == Duplicates.FAIL) {
        throw new DuplicateKeyException(schema, lastKeys.get(lastRow));
      }
      boolean blockEnds = !run.nextRow();
      if (picked == PICKS || (blockEnds && picked > 0)) {
        sink.add(picks, picked);
        rows += picked;
        picked = 0;
      }
      if (blockEnds && !run.nextBlock()) {
        queue.dequeueInt();
      } else {
        blocks[first] = run.block;
        queue.changed();
      }
    }
    return rows;
  }
}
