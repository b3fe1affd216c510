package dev.ebla.storage.merge;

import com.google.common.collect.Lists;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.sstable.SliceCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Lines a stack's layers up row by row, over a set of ranges. */
final class LayerQueue {
  private static final Comparator<Layer> LAST_ROW_FIRST =
      Comparator.comparing(Layer::row).reversed().thenComparingInt(Layer::depth);

  private final List<Layer> layers = new ArrayList<>();
  private final Iterator<RowRange> ranges;
  private final boolean reversed;
  private final PriorityQueue<Layer> waiting;
  private final List<Layer> taken = new ArrayList<>();
  private RowRange range = RowRange.ALL;

  /** Both lists are newest first. */
  LayerQueue(
      List<Memtable> memtables,
      List<Slice> slices,
      SSTableStore store,
      ColumnFilter filter,
      RowSet rows) {
    this(memtables, slices, store, filter, rows, false);
  }

  LayerQueue(
      List<Memtable> memtables,
      List<Slice> slices,
      SSTableStore store,
      ColumnFilter filter,
      RowSet rows,
      boolean reversed) {
    this.reversed = reversed;
    waiting = reversed ? new PriorityQueue<>(LAST_ROW_FIRST) : new PriorityQueue<>();
    for (Memtable memtable : memtables) {
      layers.add(new Layer(memtable.cursor(), layers.size(), Layer.ALL_GROUPS));
    }
    for (Slice slice : slices) {
      if (filter.wantsGroup(slice.groupId())) {
        layers.add(new Layer(store.cursor(slice, filter), layers.size(), slice.groupId()));
      }
    }
    ranges = (reversed ? Lists.reverse(rows.ranges()) : rows.ranges()).iterator();
  }

  /**
   * Leaves the last row, and returns the layers that hold the next, newest first; none at the end.
   */
  List<Layer> nextRow() throws IOException {
    for (Layer layer : taken) {
      if (reversed) {
        layer.cursor().seekLast(new RowRange(range.start(), layer.row()));
      } else {
        layer.cursor().nextRow();
      }
    }
    return currentRow();
  }

  /** As {@link #nextRow}, for a caller who has moved the last row's cursors on already. */
  List<Layer> currentRow() throws IOException {
    taken.forEach(this::enqueue);
    taken.clear();
    while (waiting.isEmpty() && ranges.hasNext()) {
      range = ranges.next();
      for (Layer layer : layers) {
        if (reversed) {
          layer.cursor().seekLast(range);
        } else {
          layer.cursor().seek(range);
        }
        enqueue(layer);
      }
    }
    while (!waiting.isEmpty() && (taken.isEmpty() || taken.get(0).row().equals(nextOtherRow()))) {
      taken.add(waiting.remove());
    }
    return taken;
  }

  /** The first row, in the current range, of any layer that does not hold the current row. */
  @Nullable Bytes nextOtherRow() {
    Layer next = waiting.peek();
    return next == null ? null : next.row();
  }

  void pauseAt(Bytes key) {
    for (Layer layer : layers) {
      if (layer.cursor() instanceof SliceCursor cursor) {
        cursor.pauseAt(key);
      }
    }
  }

  private void enqueue(Layer layer) {
    if (layer.cursor().row() != null) {
      waiting.add(layer);
    }
  }
}
