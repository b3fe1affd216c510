package dev.ebla.storage.memtable;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.LayerCursor;
import dev.ebla.storage.entry.RowEdit;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Recent writes to all of a tablet's locality groups. Any thread may read or write; a reader sees
 * each row as it stood between two edits.
 */
public final class Memtable {
  private static final int ROW_OVERHEAD = 140;
  private static final int ENTRY_OVERHEAD = 120;

  private final ConcurrentSkipListMap<Bytes, MemtableRow> rows = new ConcurrentSkipListMap<>();
  private final AtomicLong bytes = new AtomicLong();

  public void apply(RowEdit edit) {
    MemtableRow fresh = new MemtableRow();
    MemtableRow existing = rows.putIfAbsent(edit.row(), fresh);
    (existing == null ? fresh : existing).apply(edit.entries());
    long added = existing == null ? ROW_OVERHEAD + edit.row().size() : 0;
    for (Entry entry : edit.entries()) {
      added += ENTRY_OVERHEAD + entry.qualifier().size() + entry.value().size();
    }
    bytes.addAndGet(added);
  }

  /** About the heap that this takes at most. Deletes do not lower it. */
  public long bytes() {
    return bytes.get();
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  public LayerCursor cursor() {
    return new Cursor();
  }

  private final class Cursor implements LayerCursor {
    private Iterator<Map.Entry<Bytes, MemtableRow>> remaining = Collections.emptyIterator();
    private Map.@Nullable Entry<Bytes, MemtableRow> current;
    private Entry @Nullable [] entries;
    private int next;

    @Override
    public void seek(RowRange range) {
      Bytes start = range.start();
      Bytes end = range.end();
      Map<Bytes, MemtableRow> within;
      if (range.isSingleRow()) {
        MemtableRow row = rows.get(start);
        within = row == null ? Map.of() : Map.of(start, row);
      } else if (end == null) {
        within = rows.tailMap(start);
      } else {
        within = range.isEmpty() ? Map.of() : rows.subMap(start, end);
      }
      remaining = within.entrySet().iterator();
      nextRow();
    }

    @Override
    public void seekLast(RowRange range) {
      Map.Entry<Bytes, MemtableRow> last =
          range.end() == null ? rows.lastEntry() : rows.lowerEntry(range.end());
      boolean found = last != null && range.contains(last.getKey());
      remaining = found ? Collections.singleton(last).iterator() : Collections.emptyIterator();
      nextRow();
    }

    @Override
    public @Nullable Bytes row() {
      return current == null ? null : current.getKey();
    }

    @Override
    public @Nullable Entry nextEntry() {
      if (entries == null) {
        entries = Objects.requireNonNull(current).getValue().snapshot();
      }
      return next < entries.length ? entries[next++] : null;
    }

    @Override
    public void nextRow() {
      current = remaining.hasNext() ? remaining.next() : null;
      entries = null;
      next = 0;
    }
  }
}
