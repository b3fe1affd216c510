package dev.ebla.storage.memtable;

import dev.ebla.storage.entry.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One row's entries, sorted. Its lock is what makes the row atomic. */
final class MemtableRow {
  private final List<Entry> entries = new ArrayList<>(2);

  synchronized void apply(List<Entry> edit) {
    for (Entry entry : edit) {
      if (!entry.isPut()) {
        removeMaskedBy(entry);
      }
      int at = Collections.binarySearch(entries, entry);
      if (at >= 0) {
        entries.set(at, entry);
      } else {
        entries.add(-at - 1, entry);
      }
    }
  }

  synchronized Entry[] snapshot() {
    return entries.toArray(new Entry[0]);
  }

  private void removeMaskedBy(Entry tombstone) {
    if (tombstone.kind() != Entry.Kind.DELETE_CELLS) {
      entries.removeIf(tombstone::masks);
      return;
    }
    // Looks at the one column alone, as the row may be very wide.
    int found = Collections.binarySearch(entries, tombstone);
    int from = found >= 0 ? found : -found - 1;
    int to = from;
    while (from > 0 && entries.get(from - 1).sameColumn(tombstone)) {
      from--;
    }
    while (to < entries.size() && entries.get(to).sameColumn(tombstone)) {
      to++;
    }
    entries.subList(from, to).removeIf(tombstone::masks);
  }
}
