package dev.ebla.storage.memtable;

import dev.ebla.storage.entry.Entry;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sorted list of entries. A change copies only a path, so however wide or hot a row
 * is, a write costs a logarithm and a reader's snapshot nothing. It is a randomized search tree:
 * each entry is as likely as any other to be the root.
 */
final class EntryTree {
  static final EntryTree EMPTY = new EntryTree();

  private final @Nullable Entry entry;
  private final EntryTree left;
  private final EntryTree right;
  private final int size;

  private EntryTree() {
    entry = null;
    left = this;
    right = this;
    size = 0;
  }

  private EntryTree(EntryTree left, @Nullable Entry entry, EntryTree right) {
    this.entry = entry;
    this.left = left;
    this.right = right;
    this.size = left.size + 1 + right.size;
  }

  static EntryTree ofSorted(List<Entry> entries) {
    return ofSorted(entries, 0, entries.size());
  }

  private static EntryTree ofSorted(List<Entry> entries, int from, int to) {
    int middle = (from + to) >>> 1;
    return from == to
        ? EMPTY
        : new EntryTree(
            ofSorted(entries, from, middle),
            entries.get(middle),
            ofSorted(entries, middle + 1, to));
  }

  int size() {
    return size;
  }

  /** Null past the end. */
  @Nullable Entry get(int position) {
    EntryTree node = this;
    int rest = position;
    while (node.size > 0 && rest != node.left.size) {
      if (rest < node.left.size) {
        node = node.left;
      } else {
        rest -= node.left.size + 1;
        node = node.right;
      }
    }
    return node.entry;
  }

  /** How many entries sort before {@code bound}. */
  int positionOf(Entry bound) {
    int before = 0;
    EntryTree node = this;
    while (node.entry != null) {
      if (node.entry.compareTo(bound) < 0) {
        before += node.left.size + 1;
        node = node.right;
      } else {
        node = node.left;
      }
    }
    return before;
  }

  EntryTree with(int position, Entry added) {
    if (ThreadLocalRandom.current().nextInt(size + 1) == 0) {
      return new EntryTree(head(position), added, tail(position));
    }
    return position <= left.size
        ? new EntryTree(left.with(position, added), entry, right)
        : new EntryTree(left, entry, right.with(position - left.size - 1, added));
  }

  EntryTree without(int from, int to) {
    return join(head(from), tail(to));
  }

  private EntryTree head(int count) {
    if (count >= size) {
      return this;
    }
    return count <= left.size
        ? left.head(count)
        : new EntryTree(left, entry, right.head(count - left.size - 1));
  }

  private EntryTree tail(int from) {
    if (from == 0) {
      return this;
    }
    return from > left.size
        ? right.tail(from - left.size - 1)
        : new EntryTree(left.tail(from), entry, right);
  }

  private static EntryTree join(EntryTree front, EntryTree back) {
    if (front.size == 0 || back.size == 0) {
      return front.size == 0 ? back : front;
    }
    return ThreadLocalRandom.current().nextInt(front.size + back.size) < front.size
        ? new EntryTree(front.left, front.entry, join(front.right, back))
        : new EntryTree(join(front, back.left), back.entry, back.right);
  }
}
