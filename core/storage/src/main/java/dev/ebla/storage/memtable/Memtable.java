package dev.ebla.storage.memtable;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.LayerCursor;
import dev.ebla.storage.entry.RowEdit;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Recent writes to all of a tablet's locality groups. Any thread may read or write; a reader sees
 * each row as it stood between two edits.
 */
public final class Memtable {
  private static final int ROW_OVERHEAD = 110;

  /** Equal for two readings of a row only if no edit of it came between them. */
  public record RowState(Object memtable, long edits) {}

  private final ConcurrentSkipListMap<Bytes, MemtableRow> rows = new ConcurrentSkipListMap<>();
  private final AtomicLong bytes = new AtomicLong();

  /** Stands for this memtable without keeping it in memory. */
  private final Object identity = new Object();

  /** Keeps every version, as a load must while its cells have no timestamps. */
  public void apply(RowEdit edit) {
    apply(edit, family -> Integer.MAX_VALUE);
  }

  /** Drops at once the versions that are beyond their family's limit, so a hot row stays small. */
  public void apply(RowEdit edit, TableSchema schema) {
    apply(
        edit,
        id -> {
          Family family = schema.familyById(id);
          return family == null ? 1 : family.rule().mostVersions(); // null for a row's marker
        });
  }

  private void apply(RowEdit edit, IntUnaryOperator mostVersions) {
    MemtableRow fresh = new MemtableRow();
    MemtableRow existing = rows.putIfAbsent(edit.row(), fresh);
    long growth = (existing == null ? fresh : existing).apply(edit.entries(), mostVersions);
    bytes.addAndGet(growth + (existing == null ? ROW_OVERHEAD + edit.row().size() : 0));
  }

  public RowState stateOf(Bytes key) {
    MemtableRow row = rows.get(key);
    return new RowState(identity, row == null ? 0 : row.edits());
  }

  /** About the heap that this takes. */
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
    private @Nullable EntryTree entries;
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
      return entries().get(next++);
    }

    @Override
    public void skipTo(Entry bound) {
      next = Math.max(next, entries().positionOf(bound));
    }

    private EntryTree entries() {
      if (entries == null) {
        entries = Objects.requireNonNull(current).getValue().snapshot();
      }
      return entries;
    }

    @Override
    public void nextRow() {
      current = remaining.hasNext() ? remaining.next() : null;
      entries = null;
      next = 0;
    }
  }
}
