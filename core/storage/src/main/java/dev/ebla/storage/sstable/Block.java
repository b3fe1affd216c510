package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.TypedRows;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One block as one cursor sees it. A stripe is read and decoded only when it is asked for. */
public final class Block {
  private final StripeReader reader;
  private final Index index;
  private final int number;
  private final BlockInfo info;
  private final boolean cached;
  private final long sliceTimestamp;
  private final @Nullable Stripe[] stripes;
  private @Nullable Strings keys;

  Block(StripeReader reader, int number, boolean cached, long sliceTimestamp) {
    this.reader = reader;
    this.index = reader.table.index;
    this.number = number;
    this.info = index.blocks().get(number);
    this.cached = cached;
    this.sliceTimestamp = sliceTimestamp;
    this.stripes = new Stripe[info.stripes().size()];
  }

  public int rows() {
    return info.rows();
  }

  /** The lowest timestamp of any cell. */
  public long oldest() {
    return info.hasUnstamped() ? Math.min(info.oldest(), sliceTimestamp) : info.oldest();
  }

  /** Whether one of the rows also lies in another block. */
  public boolean sharesRow() {
    return index.continuesRow(number) || index.continuesRow(number + 1);
  }

  Bytes key(int row) throws IOException {
    return row == 0 ? info.firstKey() : keys().get(row);
  }

  /** The first row from {@code from} on whose key is not below {@code key}. */
  int lowerBound(int from, @Nullable Bytes key) throws IOException {
    if (key == null || info.lastKey().compareTo(key) < 0) {
      return info.rows();
    }
    return info.firstKey().compareTo(key) >= 0 ? from : keys().lowerBound(from, key);
  }

  public Strings keys() throws IOException {
    if (keys == null) {
      keys = index.tracks().get(0).type() == null ? keyPart(0).strings() : typedKeys();
    }
    return keys;
  }

  private Strings typedKeys() throws IOException {
    Stripe whole = cached ? reader.cache.stripe(reader.table, number, BlockCache.WHOLE_KEYS) : null;
    if (whole == null) {
      Values joined = Values.ofStrings(TypedRows.keysOf(keyParts(), rows()));
      whole = new Stripe(null, null, new Values[] {joined});
      remember(BlockCache.WHOLE_KEYS, whole);
    }
    return whole.vectors()[Track.VALUES].strings();
  }

  /** One stored part of a typed key, as key bits if it has a fixed width. */
  public Values keyPart(int position) throws IOException {
    return values(position);
  }

  public List<Values> keyParts() throws IOException {
    List<Values> parts = new ArrayList<>();
    for (int slot = 0; track(slot).kind() == Track.Kind.KEY; slot++) {
      parts.add(keyPart(slot));
    }
    return parts;
  }

  /**
   * For each row, the newest value of a typed column, or a null where it has none. Returns null if
   * only the rows' entries can tell.
   */
  public @Nullable Values newest(int family, Bytes qualifier, ColumnType type) throws IOException {
    boolean mayBeInRest = false;
    for (int slot = 0; slot < stripes.length; slot++) {
      Track track = track(slot);
      if (track.family() != family) {
        continue;
      }
      mayBeInRest |= track.kind() == Track.Kind.REST && family != Entry.ROW_FAMILY;
      if (track.kind() == Track.Kind.COLUMN && track.qualifier().equals(qualifier)) {
        return type.stored().equals(track.type()) ? newest(slot) : null;
      }
    }
    if (mayBeInRest) {
      return null;
    }
    int[] absent = new int[rows()];
    Arrays.fill(absent, -1);
    return Values.ofNumbers(type.width(), new long[0]).select(absent);
  }

  private @Nullable Values newest(int slot) throws IOException {
    int[] starts = stripe(slot).starts();
    if (starts == null) {
      return values(slot);
    }
    int[] first = new int[rows()];
    for (int row = 0; row < first.length; row++) {
      int versions = starts[row + 1] - starts[row];
      if (versions > 1 && info.hasUnstamped()) {
        // A cell that takes the slice's timestamp is stored first, but may not be the newest.
        return null;
      }
      first[row] = versions == 0 ? -1 : starts[row];
    }
    return values(slot).select(first);
  }

  /** A row's wanted entries in this block, sorted with {@link Entry#UNSTAMPED} still in place. */
  List<Entry> entries(int row, ColumnFilter filter) throws IOException {
    List<Entry> entries = new ArrayList<>(stripes.length);
    int timesSlot = 0;
    boolean sorted = true;
    for (int slot = 0; slot < stripes.length; slot++) {
      Track track = track(slot);
      if (track.kind() == Track.Kind.ROW_TIMES) {
        timesSlot = slot;
      } else if (track.kind() == Track.Kind.COLUMN
          && filter.wantsColumn(track.family(), track.qualifier())) {
        addEntries(slot, row, timesSlot, entries);
      } else if (track.kind() == Track.Kind.REST && filter.wantsFamily(track.family())) {
        int before = entries.size();
        addEntries(slot, row, timesSlot, entries);
        sorted &= before == 0 || before == entries.size();
      }
    }
    if (!sorted) {
      Collections.sort(entries);
    }
    return entries;
  }

  private void addEntries(int slot, int row, int timesSlot, List<Entry> entries)
      throws IOException {
    Track track = track(slot);
    Stripe stripe = stripe(slot);
    if (stripe.erases(row)) {
      entries.add(Entry.deleteColumn(track.family(), track.qualifier()));
    }
    for (int cell = stripe.start(row); cell < stripe.start(row + 1); cell++) {
      boolean rest = track.kind() == Track.Kind.REST;
      Entry.Kind kind = rest ? Entry.Kind.of(stripe.number(Track.KINDS, cell)) : Entry.Kind.PUT;
      long base = kind == Entry.Kind.PUT ? stripe(timesSlot).number(Track.VALUES, row) : 0;
      entries.add(
          new Entry(
              track.family(),
              rest ? stripe.vectors()[Track.QUALIFIERS].bytes(cell) : track.qualifier(),
              kind,
              base + stripe.number(Track.TIMESTAMPS, cell),
              rest ? stripe.number(Track.UNTILS, cell) : 0,
              values(slot).bytes(cell)));
    }
  }

  private Track track(int slot) {
    return index.tracks().get(info.stripes().get(slot).track());
  }

  /** Cached stripes hold codes alone, so that they keep no evicted dictionary alive. */
  private Values values(int slot) throws IOException {
    Values values = stripe(slot).vectors()[Track.VALUES];
    return values.coded()
        ? Values.ofCodes(reader.dictionary(info.stripes().get(slot).track()), values.numbers())
        : values;
  }

  private Stripe stripe(int slot) throws IOException {
    Stripe stripe = stripes[slot];
    if (stripe == null) {
      StripeInfo stored = info.stripes().get(slot);
      stripe = cached ? reader.cache.stripe(reader.table, number, stored.track()) : null;
      if (stripe == null) {
        stripe = reader.read(number, stored, cached);
        remember(stored.track(), stripe);
      }
      stripes[slot] = stripe;
    }
    return stripe;
  }

  private void remember(int track, Stripe stripe) {
    if (cached) {
      reader.cache.put(reader.table, number, track, stripe);
    }
  }
}
