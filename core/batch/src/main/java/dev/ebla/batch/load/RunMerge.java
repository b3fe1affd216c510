package dev.ebla.batch.load;

import dev.ebla.model.RowRange;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.sstable.Block;
import dev.ebla.storage.sstable.SSTableSeries;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.sstable.SliceCursor;
import dev.ebla.storage.vector.Picks;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.TypedRows;
import dev.ebla.storage.vector.Values;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Merges sorted runs of typed rows that share no key. It compares keys alone, and the writer then
 * gathers the chosen rows column by column.
 */
final class RunMerge {
  private static final int PICKS = 4096;

  private final SSTableStore store;
  private final TableSchema schema;
  private final List<Field.Column> columns;
  private final SSTableSeries output;
  private final int[] sourceOf = new int[PICKS];
  private final int[] rowOf = new int[PICKS];

  RunMerge(
      SSTableStore store, TableSchema schema, List<Field.Column> columns, SSTableSeries output) {
    this.store = store;
    this.schema = schema;
    this.columns = columns;
    this.output = output;
  }

  void merge(List<Slice> runs) throws IOException {
    List<SliceCursor> cursors = new ArrayList<>();
    TypedRows[] blocks = new TypedRows[runs.size()];
    int[] next = new int[runs.size()];
    IntHeapPriorityQueue queue =
        new IntHeapPriorityQueue(
            (a, b) -> blocks[a].keys().compare(next[a], blocks[b].keys(), next[b]));
    for (int run = 0; run < runs.size(); run++) {
      cursors.add(store.cursor(runs.get(run), ColumnFilter.of(schema, Selection.NEWEST)));
      cursors.get(run).seek(RowRange.ALL);
      blocks[run] = rowsOf(cursors.get(run).block());
      queue.enqueue(run);
    }
    Picks picks = new Picks(Arrays.asList(blocks), sourceOf, rowOf);
    Strings lastKeys = Strings.EMPTY;
    int lastRow = -1;
    int picked = 0;
    while (!queue.isEmpty()) {
      int run = queue.firstInt();
      Strings keys = blocks[run].keys();
      if (lastRow >= 0 && keys.compare(next[run], lastKeys, lastRow) == 0) {
        throw KeySort.duplicate(schema.requireTyped(), lastKeys.get(lastRow));
      }
      lastKeys = keys;
      lastRow = next[run];
      sourceOf[picked] = run;
      rowOf[picked++] = next[run]++;
      boolean blockEnds = next[run] == keys.count();
      if (blockEnds || picked == PICKS) {
        output.addRows(columns, picks, picked);
        picked = 0;
      }
      if (blockEnds) {
        SliceCursor cursor = cursors.get(run);
        cursor.skipRows(next[run]);
        if (cursor.row() == null) {
          queue.dequeueInt();
          continue;
        }
        blocks[run] = rowsOf(cursor.block());
        next[run] = 0;
      }
      queue.changed();
    }
  }

  private TypedRows rowsOf(Block block) throws IOException {
    List<Values> values = new ArrayList<>();
    for (Field.Column column : columns) {
      int family = schema.family(column.family()).id();
      values.add(Objects.requireNonNull(block.newest(family, column.qualifier(), column.type())));
    }
    return new TypedRows(block.keys(), block.keyParts(), values);
  }
}
