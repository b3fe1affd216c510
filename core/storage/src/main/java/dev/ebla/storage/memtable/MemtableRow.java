package dev.ebla.storage.memtable;

import static java.util.Objects.requireNonNull;

import dev.ebla.storage.entry.Entry;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** One row's entries. Its lock is what makes the row atomic. */
final class MemtableRow {
  private static final long ENTRY_OVERHEAD = 150;

  private EntryTree entries = EntryTree.EMPTY;
  private long edits;

  /**
   * Returns the bytes by which the row has grown, which may be negative.
   *
   * @param mostVersions how many versions of a column to keep, by family
   */
  synchronized long apply(List<Entry> edit, IntUnaryOperator mostVersions) {
    edits++;
    long growth = 0;
    for (Entry entry : edit) {
      growth += bytesOf(entry);
    }
    if (entries.size() == 0) {
      List<Entry> sorted = edit.size() == 1 ? edit : edit.stream().sorted().toList();
      if (isOneCellPerColumn(sorted)) {
        entries = EntryTree.ofSorted(sorted);
        return growth;
      }
    }
    for (Entry entry : edit) {
      growth -= entry.isPut() ? removeTwinOf(entry) : removeMaskedBy(entry);
      entries = entries.with(entries.positionOf(entry), entry);
    }
    // Only now, since the edit may have deleted a version that it had added.
    for (Entry entry : edit) {
      int most = mostVersions.applyAsInt(entry.family());
      if (entry.isPut() && most < entries.size()) {
        int newest = entries.positionOf(entry.withTimestamp(Long.MAX_VALUE));
        growth -= remove(newest + most, entries.positionOf(entry.columnEnd()));
      }
    }
    return growth;
  }

  synchronized EntryTree snapshot() {
    return entries;
  }

  synchronized long edits() {
    return edits;
  }

  private static boolean isOneCellPerColumn(List<Entry> sorted) {
    for (int i = 0; i < sorted.size(); i++) {
      if (!sorted.get(i).isPut() || (i > 0 && sorted.get(i).sameColumn(sorted.get(i - 1)))) {
        return false;
      }
    }
    return true;
  }

  private long removeTwinOf(Entry cell) {
    int at = entries.positionOf(cell);
    Entry found = entries.get(at);
    return found != null && found.compareTo(cell) == 0 ? remove(at, at + 1) : 0;
  }

  private long removeMaskedBy(Entry tombstone) {
    if (tombstone.deletesRow()) {
      return remove(0, entries.size());
    }
    if (tombstone.kind() == Entry.Kind.DELETE_FAMILY) {
      return removeBetween(tombstone, Entry.deleteFamily(tombstone.family() + 1));
    }
    long from = tombstone.timestamp();
    long until = tombstone.until();
    Entry cell = tombstone.columnEnd();
    long freed =
        removeBetween(
            cell.withTimestamp(until == Entry.UNSTAMPED ? until : until - 1),
            cell.withTimestamp(from - 1));
    // Only tombstones that start within this one can lie wholly within it.
    Entry widest = Entry.deleteCells(cell.family(), cell.qualifier(), until, Long.MAX_VALUE);
    int first = entries.positionOf(widest);
    for (int at = entries.positionOf(widest.withTimestamp(from - 1)) - 1; at >= first; at--) {
      if (tombstone.masks(requireNonNull(entries.get(at)))) {
        freed += remove(at, at + 1);
      }
    }
    return freed;
  }

  private long removeBetween(Entry start, Entry end) {
    return remove(entries.positionOf(start), entries.positionOf(end));
  }

  /** Returns the bytes freed. */
  private long remove(int from, int to) {
    long freed = 0;
    for (int at = from; at < to; at++) {
      freed += bytesOf(requireNonNull(entries.get(at)));
    }
    if (from < to) {
      entries = entries.without(from, to);
    }
    return freed;
  }

  private static long bytesOf(Entry entry) {
    return ENTRY_OVERHEAD + entry.qualifier().size() + entry.value().size();
  }
}
