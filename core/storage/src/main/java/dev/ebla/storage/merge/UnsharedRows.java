package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.entry.ColumnFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows in which two stacks can differ: those of the slices that only one of them has. Files
 * never change and never pass each other in a stack, so every other row has the same layers in
 * both.
 */
final class UnsharedRows {
  private static final int KEYS_AT_A_TIME = 4096;

  /** Beyond this part of the bytes, looking the rows up costs more than a scan. */
  private static final double MOST = 0.25;

  private final LayerQueue keys;
  private final boolean areMost;
  private final TabletView view;
  private final SliceStack unshared;
  private final RowSet rows;

  /** Both stacks are read through the store of {@code view}. */
  UnsharedRows(TabletView view, SliceStack other, RowSet rows) throws IOException {
    SliceStack mine = view.stack();
    this.view = view;
    this.rows = rows;
    unshared = mine.notIn(other).push(other.notIn(mine).slices());
    areMost = view.store().bytesIn(unshared) > MOST * view.store().bytesIn(mine);
    // Only keys are read, so any group will do, and the other stack's may be gone.
    int anyGroup = view.schema().groups().get(0).id();
    keys =
        new LayerQueue(
            List.of(),
            unshared.slices().stream().map(slice -> slice.withGroupId(anyGroup)).toList(),
            view.store(),
            ColumnFilter.of(view.schema(), Selection.NEWEST),
            rows);
  }

  static RowSet setOf(List<Bytes> keys) {
    return new RowSet(keys.stream().map(RowRange::row).toList());
  }

  /** The keys, and the rows between them if those are so few that a scan beats the lookups. */
  RowSet cover(List<Bytes> keys) throws IOException {
    if (keys.isEmpty()) {
      return RowSet.NONE;
    }
    RowRange span = new RowRange(keys.getFirst(), keys.getLast().successor());
    long all = view.store().bytesIn(view.stack().clip(span));
    boolean dense =
        keys.size() == KEYS_AT_A_TIME && view.store().bytesIn(unshared.clip(span)) > MOST * all;
    return dense ? rows.intersect(span) : setOf(keys);
  }

  /** Whether the caller had better take all rows. */
  boolean areMost() {
    return areMost;
  }

  /** The next keys in order; none after the last. */
  List<Bytes> next() throws IOException {
    List<Bytes> next = new ArrayList<>();
    while (next.size() < KEYS_AT_A_TIME) {
      List<Layer> holders = keys.nextRow();
      if (holders.isEmpty()) {
        break;
      }
      next.add(holders.get(0).row());
    }
    return next;
  }
}
