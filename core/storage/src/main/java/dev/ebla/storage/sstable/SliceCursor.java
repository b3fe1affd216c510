package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.LayerCursor;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks a slice, entry by entry or, through {@link #block}, many rows at a time. */
public final class SliceCursor implements LayerCursor {
  /** A short read goes through the cache. A long one would only push others' stripes out. */
  private static final int CACHED_BLOCKS = 2;

  private final SSTableStore store;
  private final Slice slice;
  private final ColumnFilter filter;
  private @Nullable StripeReader reader;

  private @Nullable Bytes end;
  private int firstBlock;
  private int endBlock;
  private boolean cached;
  private int blockNumber = -1;
  private @Nullable Block block;
  private int position;
  private @Nullable Bytes row;

  private @Nullable List<Entry> entries;
  private int nextInBlock;
  private @Nullable Entry stamped;
  private @Nullable Entry afterStamped;

  SliceCursor(SSTableStore store, Slice slice, ColumnFilter filter) {
    this.store = store;
    this.slice = slice;
    this.filter = filter;
  }

  @Override
  public void seek(RowRange wanted) throws IOException {
    RowRange range = slice.range().intersect(wanted);
    int first = enter(range, wanted.start());
    if (first >= 0) {
      moveTo(first, open(first).lowerBound(0, range.start()));
    }
  }

  @Override
  public void seekLast(RowRange wanted) throws IOException {
    RowRange range = slice.range().intersect(wanted);
    if (enter(range, wanted.end()) < 0) {
      return;
    }
    Index index = Objects.requireNonNull(reader).table.index;
    int number = endBlock - 1;
    int last = open(number).lowerBound(0, end) - 1;
    while (last == 0 && index.continuesRow(number)) {
      number--;
      last = index.blocks().get(number).rows() - 1;
    }
    moveTo(number, last);
    if (row != null && row.compareTo(range.start()) < 0) {
      row = null;
    }
  }

  /** Leaves what has been read ahead to the cursor that next seeks from {@code key}. */
  public void pauseAt(Bytes key) {
    if (reader != null && row != null) {
      reader.pauseAt(key);
    }
  }

  /** Confines the cursor to a range. Returns its first block, or -1 if it surely has no row. */
  private int enter(RowRange range, @Nullable Bytes from) throws IOException {
    row = null;
    if (range.isEmpty()) {
      return -1;
    }
    if (reader == null) {
      reader = store.reader(slice);
      if (from != null && !range.isSingleRow()) {
        reader.resumeAt(from);
      }
    }
    Index index = reader.table.index;
    int first = index.firstBlockFrom(range.start());
    end = range.end();
    endBlock = index.firstBlockPast(end);
    if (first >= endBlock || (range.isSingleRow() && !mayContain(reader, first, range.start()))) {
      return -1;
    }
    cached = endBlock - first <= CACHED_BLOCKS;
    firstBlock = first;
    reader.readWithin(first, endBlock);
    return first;
  }

  private boolean mayContain(StripeReader source, int first, Bytes key) throws IOException {
    Index index = source.table.index;
    if (index.filters().length() == 0) {
      return true;
    }
    BloomFilters filters = new BloomFilters(index, source.cache.filters(source.table));
    for (int number = first; number < endBlock; number++) {
      if (filters.mayContain(number, key, filter)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable Bytes row() {
    return row;
  }

  /** The block in which the current row starts. */
  public Block block() {
    return Objects.requireNonNull(block);
  }

  /** The current row's position in {@link #block}. */
  public int position() {
    return position;
  }

  /**
   * How many rows of {@link #block}, from the current one on, are in range and below {@code limit}.
   */
  public int rowsBefore(@Nullable Bytes limit) throws IOException {
    boolean endIsFirst = limit == null || (end != null && end.compareTo(limit) < 0);
    return block().lowerBound(position, endIsFirst ? end : limit) - position;
  }

  /** Passes over rows of a block that shares none with its neighbours. */
  public void skipRows(int count) throws IOException {
    moveTo(blockNumber, position + count);
  }

  @Override
  public void nextRow() throws IOException {
    int last = blockNumber;
    while (rowContinuesAfter(last)) {
      last++;
    }
    moveTo(last, last == blockNumber ? position + 1 : 1);
  }

  /** Gives a cell the slice's timestamp, and moves it behind any newer versions of its column. */
  @Override
  public @Nullable Entry nextEntry() throws IOException {
    Entry next = afterStamped != null ? afterStamped : nextStored();
    afterStamped = null;
    if (stamped == null && next != null && next.isPut() && next.timestamp() == Entry.UNSTAMPED) {
      stamped = next.withTimestamp(slice.timestamp());
      next = nextStored();
    }
    if (stamped == null || (next != null && next.compareTo(stamped) < 0)) {
      return next;
    }
    Entry due = stamped;
    stamped = null;
    afterStamped = next;
    return due;
  }

  /** Gallops over the blocks of a wide row, so that it reads a logarithm of them. */
  @Override
  public void skipTo(Entry bound) throws IOException {
    if (stamped != null || afterStamped != null || entries == null) {
      return;
    }
    while (nextInBlock < entries.size() && entries.get(nextInBlock).compareTo(bound) < 0) {
      nextInBlock++;
    }
    if (nextInBlock < entries.size() || !rowContinuesAfter(blockNumber)) {
      return;
    }
    int passed = blockNumber;
    int step = 1;
    for (; endsBefore(passed + step, bound); step *= 2) {
      passed += step;
    }
    for (step /= 2; step > 0; step /= 2) {
      passed += endsBefore(passed + step, bound) ? step : 0;
    }
    Objects.requireNonNull(reader).readWithin(firstBlock, endBlock);
    if (passed != blockNumber) {
      position = 0;
      open(passed);
    }
  }

  /** Whether the current row reaches a later block, and is known to end there before a bound. */
  private boolean endsBefore(int number, Entry bound) throws IOException {
    StripeReader source = Objects.requireNonNull(reader);
    if (number >= endBlock || !source.table.index.blocks().get(number).firstKey().equals(row)) {
      return false;
    }
    source.readWithin(number, number + 1);
    List<Entry> found = new Block(source, number, cached, slice.timestamp()).entries(0, filter);
    return !found.isEmpty() && found.getLast().compareTo(bound) < 0;
  }

  private @Nullable Entry nextStored() throws IOException {
    if (entries == null) {
      entries = block().entries(position, filter);
      nextInBlock = 0;
    }
    while (nextInBlock == entries.size() && rowContinuesAfter(blockNumber)) {
      position = 0;
      entries = open(blockNumber + 1).entries(0, filter);
      nextInBlock = 0;
    }
    return nextInBlock < entries.size() ? entries.get(nextInBlock++) : null;
  }

  private boolean rowContinuesAfter(int number) {
    Index index = Objects.requireNonNull(reader).table.index;
    int rowInBlock = number == blockNumber ? position : 0;
    return rowInBlock == index.blocks().get(number).rows() - 1 && index.continuesRow(number + 1);
  }

  private void moveTo(int number, int rowInBlock) throws IOException {
    boolean pastBlock = rowInBlock == open(number).rows();
    entries = null;
    stamped = null;
    afterStamped = null;
    row = null;
    if (pastBlock && number + 1 >= endBlock) {
      return;
    }
    position = pastBlock ? 0 : rowInBlock;
    Bytes key = open(pastBlock ? number + 1 : number).key(position);
    row = end != null && end.compareTo(key) <= 0 ? null : key;
  }

  private Block open(int number) {
    if (block == null || number != blockNumber) {
      block = new Block(Objects.requireNonNull(reader), number, cached, slice.timestamp());
      blockNumber = number;
    }
    return block;
  }
}
