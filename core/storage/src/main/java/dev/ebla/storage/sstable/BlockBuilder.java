package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.KeyCodec;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.sstable.Tracks.ColumnName;
import dev.ebla.storage.vector.Picks;
import dev.ebla.storage.vector.Strings;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deals the current block's rows out to the tracks. */
final class BlockBuilder {
  /** A column is frequent if it has a cell for one row in this many, and at least this many. */
  private static final int FREQUENT = 4;

  private static final int ENTRY_BYTES = 4;

  /** An untyped column's entry, whose track is known only once the block is whole. */
  private record Undecided(int row, Entry entry) {}

  private final Tracks tracks;
  private final StorageOptions options;
  private final LongArrayList rowTimes = new LongArrayList();
  private final BloomFilters.Builder filter;
  private final List<Undecided> undecided = new ArrayList<>();
  private final ByteWriter scratch = new ByteWriter();
  private int rows;
  private Bytes firstKey = Bytes.EMPTY;
  private Bytes lastKey = Bytes.EMPTY;
  private long undecidedBytes;
  private boolean rowHasCell;
  private long oldest = Entry.UNSTAMPED;
  private boolean hasUnstamped;

  BlockBuilder(Tracks tracks, StorageOptions options) {
    this.tracks = tracks;
    this.options = options;
    this.filter = new BloomFilters.Builder(options.bloomFilter());
  }

  int rows() {
    return rows;
  }

  /**
   * What a lookup would read at once: the whole block or, laid out by column, its largest stripe.
   */
  long bytes() {
    long total = undecidedBytes;
    long largest = undecidedBytes;
    for (TrackWriter track : tracks.byId()) {
      total += track.blockBytes();
      largest = Math.max(largest, track.blockBytes());
    }
    return options.runBytes() > 0 ? largest : total;
  }

  boolean isFull() {
    return rows >= BlockInfo.MAX_ROWS || bytes() >= options.blockBytes();
  }

  void startRow(Bytes key) {
    ByteReader in = new ByteReader(key.sharedArray());
    for (TrackWriter part : tracks.keyParts) {
      int width = part.track.width(Track.VALUES);
      if (part.track.type() == null) {
        part.addCell(rows).add(key);
      } else if (width > 0) {
        part.addCell(rows).addNumber(KeyCodec.readFixed(in, width));
      } else {
        scratch.truncate(0);
        KeyCodec.readString(in, scratch);
        part.addCell(rows).addString(scratch.array(), 0, scratch.size());
      }
    }
    filter.addRow(key.sharedArray(), 0, key.size());
    rowTimes.add(rows == 0 ? 0 : rowTimes.getLong(rows - 1));
    rowHasCell = false;
    countRows(key, key, 1);
  }

  /** Adds to the last row, and returns about how many bytes that took. */
  int add(Entry entry) {
    int row = rows - 1;
    filter.addColumn(entry.family(), entry.qualifier());
    if (entry.isPut()) {
      if (!rowHasCell) {
        rowTimes.set(row, entry.timestamp());
        rowHasCell = true;
      }
      oldest = Math.min(oldest, entry.timestamp());
      hasUnstamped |= entry.timestamp() == Entry.UNSTAMPED;
    }
    int bytes = ENTRY_BYTES + entry.value().size();
    TrackWriter track = typedTrack(entry);
    if (track != null) {
      track.add(row, entry, rowTimes.getLong(row));
    } else {
      undecided.add(new Undecided(row, entry));
      bytes += entry.qualifier().size();
      undecidedBytes += bytes;
    }
    return bytes;
  }

  /** Adds whole typed rows, whose cells take the slice's timestamp. */
  void gather(List<TrackWriter> columns, Picks picks, int from, int to) {
    for (int i = 0; i < tracks.keyParts.size(); i++) {
      int part = i;
      tracks
          .keyParts
          .get(i)
          .gather(rows, picks.column(s -> s.keyParts().get(part)), picks, from, to);
    }
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      columns.get(i).gather(rows, picks.column(s -> s.columns().get(column)), picks, from, to);
    }
    tracks.marker().repeat(rows, to - from, 0);
    for (int i = from; i < to; i++) {
      rowTimes.add(Entry.UNSTAMPED);
      Strings keys = picks.keysOfSource(i);
      int row = picks.rowOf()[i];
      filter.addRow(keys.data(), keys.offset(row), keys.length(row));
      // Every read looks for the marker, so the row's other columns would add nothing.
      filter.addColumn(Entry.ROW_FAMILY, Bytes.EMPTY);
    }
    hasUnstamped = true;
    countRows(picks.key(from), picks.key(to - 1), to - from);
  }

  /**
   * Ends the block. Its frames stay with the tracks, and its Bloom filter goes to {@code filters}.
   */
  BlockInfo finish(ByteWriter filters) {
    placeUndecided();
    for (int row = 0; row < rows; row++) {
      tracks.rowTimes.addCell(row).addNumber(rowTimes.getLong(row));
    }
    List<StripeInfo> stripes = new ArrayList<>();
    for (TrackWriter track : tracks.inBlock()) {
      stripes.add(track.finishStripe(rows, options.codec(), scratch));
    }
    filter.finish(filters);
    BlockInfo block =
        new BlockInfo(firstKey, lastKey, rows, oldest, hasUnstamped, filters.size(), stripes);
    rows = 0;
    rowTimes.clear();
    oldest = Entry.UNSTAMPED;
    hasUnstamped = false;
    return block;
  }

  private void countRows(Bytes first, Bytes last, int count) {
    if (rows == 0) {
      firstKey = first;
    }
    lastKey = last;
    rows += count;
  }

  private @Nullable TrackWriter typedTrack(Entry entry) {
    if (!fitsColumnTrack(entry)) {
      return null;
    }
    return entry.family() == Entry.ROW_FAMILY
        ? tracks.marker()
        : tracks.typed(ColumnName.of(entry));
  }

  private void placeUndecided() {
    Object2IntOpenHashMap<ColumnName> counts = new Object2IntOpenHashMap<>();
    for (Undecided next : undecided) {
      counts.addTo(ColumnName.of(next.entry()), fitsColumnTrack(next.entry()) ? 1 : 0);
    }
    int enough = Math.max(FREQUENT, rows / FREQUENT);
    for (Undecided next : undecided) {
      Entry entry = next.entry();
      ColumnName name = ColumnName.of(entry);
      TrackWriter track =
          fitsColumnTrack(entry) && counts.getInt(name) >= enough ? tracks.frequent(name) : null;
      track = track == null ? tracks.rest(entry.family()) : track;
      track.add(next.row(), entry, rowTimes.getLong(next.row()));
    }
    undecided.clear();
    undecidedBytes = 0;
  }

  private static boolean fitsColumnTrack(Entry entry) {
    return entry.isPut() || entry.deletesColumn();
  }
}
