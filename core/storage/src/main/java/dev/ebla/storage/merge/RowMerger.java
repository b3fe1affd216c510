package dev.ebla.storage.merge;

import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of merging, for one row at a time: a tombstone masks older layers only, a newer layer
 * wins a tie, and garbage is never seen. It streams, so a row of any width takes little memory.
 */
final class RowMerger {
  private record Tombstone(Layer layer, Entry entry) {}

  private final ColumnFilter filter;
  private final Retention retention;
  private final boolean keepTombstones;

  private List<Layer> layers = List.of();
  private @Nullable Entry[] heads = new Entry[0];

  /** Those seen so far that reach the current column. */
  private final List<Tombstone> tombstones = new ArrayList<>();

  private @Nullable Entry previous;
  private long lastTimestamp;
  private int versions;

  /**
   * @param keepTombstones whether the result will lie on older layers that it must go on masking
   */
  RowMerger(ColumnFilter filter, Retention retention, boolean keepTombstones) {
    this.filter = filter;
    this.retention = retention;
    this.keepTombstones = keepTombstones;
  }

  /** Starts on the row that these layers, newest first, are at. */
  void start(List<Layer> holders) throws IOException {
    layers = holders;
    if (heads.length < layers.size()) {
      heads = new Entry[layers.size()];
    }
    for (int i = 0; i < layers.size(); i++) {
      advance(i);
    }
    tombstones.clear();
    previous = null;
  }

  /** The row's next entry, or null after its last. */
  @Nullable Entry next() throws IOException {
    while (true) {
      int first = -1;
      Entry entry = null;
      for (int i = 0; i < layers.size(); i++) {
        Entry head = heads[i];
        if (head != null && (entry == null || head.compareTo(entry) < 0)) {
          first = i;
          entry = head;
        }
      }
      if (entry == null) {
        return null;
      }
      advance(first);
      if (survives(layers.get(first), entry)) {
        return entry;
      }
    }
  }

  private boolean survives(Layer layer, Entry entry) {
    if (previous == null || !previous.sameColumn(entry)) {
      versions = 0;
      if (!tombstones.isEmpty()) {
        tombstones.removeIf(t -> !t.entry().masks(Entry.deleteFamily(entry.family())));
      }
    }
    previous = entry;
    for (Tombstone tombstone : tombstones) {
      if (tombstone.layer().isAbove(layer) && tombstone.entry().masks(entry)) {
        return false;
      }
    }
    if (!entry.isPut()) {
      tombstones.add(new Tombstone(layer, entry));
      return keepTombstones;
    }
    if (versions > 0 && entry.timestamp() == lastTimestamp) {
      return false;
    }
    lastTimestamp = entry.timestamp();
    return retention.keeps(entry.family(), versions++, entry.timestamp());
  }

  private void advance(int i) throws IOException {
    Entry next = layers.get(i).cursor().nextEntry();
    while (next != null && !filter.wants(next)) {
      next = layers.get(i).cursor().nextEntry();
    }
    heads[i] = next;
  }
}
