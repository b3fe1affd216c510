package dev.ebla.storage.merge;

import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter.TimeRange;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.LayerCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of merging, for one row at a time: a tombstone masks older layers only, a newer layer
 * wins a tie, and garbage is never seen. It streams, so a row of any width takes little memory.
 */
final class RowMerger {
  /** A seek costs more than a step, so it is tried after this many entries of no use. */
  private static final int STEPS_BEFORE_SEEK = 8;

  private enum Verdict {
    KEEP,
    DROP,
    DROP_REST_OF_COLUMN
  }

  private record Tombstone(Layer layer, Entry entry) {}

  private final ColumnFilter filter;
  private final Retention retention;
  private final boolean keepTombstones;
  private final TimeRange times;
  private final int versionsWanted;

  private List<Layer> layers = List.of();
  private @Nullable Entry[] heads = new Entry[0];

  /** Those seen so far that reach the current column. */
  private final List<Tombstone> tombstones = new ArrayList<>();

  private @Nullable Entry previous;
  private long lastTimestamp;
  private int versions;
  private int versionsKept;
  private int dropped;

  /**
   * @param keepTombstones whether the result will lie on older layers that it must go on masking
   */
  RowMerger(ColumnFilter filter, Retention retention, boolean keepTombstones) {
    this(filter, retention, keepTombstones, Selection.ALL_VERSIONS);
  }

  /** Also keeps to the selection's time range and versions. */
  RowMerger(ColumnFilter filter, Retention retention, boolean keepTombstones, Selection selection) {
    this.times = selection.times();
    this.versionsWanted = selection.versions();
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
      Verdict verdict = judge(layers.get(first), entry);
      if (verdict == Verdict.DROP_REST_OF_COLUMN
          && ++dropped % STEPS_BEFORE_SEEK == 0
          && !skipColumn(first, entry)) {
        continue;
      }
      advance(first);
      if (verdict == Verdict.KEEP) {
        return entry;
      }
    }
  }

  /** The rest of a column is that in the entry's own layer. */
  private Verdict judge(Layer layer, Entry entry) {
    if (previous == null || !previous.sameColumn(entry)) {
      versions = 0;
      versionsKept = 0;
      dropped = 0;
      if (!tombstones.isEmpty()) {
        tombstones.removeIf(t -> !t.entry().masks(Entry.deleteFamily(entry.family())));
      }
    }
    previous = entry;
    for (Tombstone tombstone : tombstones) {
      if (tombstone.layer().isAbove(layer) && tombstone.entry().masks(entry)) {
        return entry.isPut() && tombstone.entry().timestamp() == 0
            ? Verdict.DROP_REST_OF_COLUMN
            : Verdict.DROP;
      }
    }
    if (!entry.isPut()) {
      tombstones.add(new Tombstone(layer, entry));
      return keepTombstones ? Verdict.KEEP : Verdict.DROP;
    }
    return versions > 0 && entry.timestamp() == lastTimestamp
        ? Verdict.DROP
        : judgeVersion(entry.family(), entry.timestamp());
  }

  private Verdict judgeVersion(int family, long timestamp) {
    int newer = versions++;
    long newerTimestamp = lastTimestamp;
    lastTimestamp = timestamp;
    if (versionsKept == versionsWanted
        || timestamp < times.from()
        || !retention.keeps(family, newer, timestamp)) {
      return Verdict.DROP_REST_OF_COLUMN;
    }
    if ((timestamp >= times.to() && timestamp != Entry.UNSTAMPED)
        || (newer > 0 && retention.thins(family, newerTimestamp, timestamp))) {
      return Verdict.DROP;
    }
    versionsKept++;
    return Verdict.KEEP;
  }

  private void advance(int i) throws IOException {
    LayerCursor cursor = layers.get(i).cursor();
    Entry next = cursor.nextEntry();
    for (int steps = 1; next != null && !filter.wants(next); steps++) {
      if (steps % STEPS_BEFORE_SEEK == 0 && !skipColumn(i, next)) {
        return;
      }
      next = cursor.nextEntry();
    }
    heads[i] = next;
  }

  /** False if the layer has nothing more that is wanted in this row, and has been left. */
  private boolean skipColumn(int i, Entry entry) throws IOException {
    Entry bound = filter.nextAfterColumn(entry);
    if (bound == null) {
      heads[i] = null;
    } else {
      layers.get(i).cursor().skipTo(bound);
    }
    return bound != null;
  }
}
