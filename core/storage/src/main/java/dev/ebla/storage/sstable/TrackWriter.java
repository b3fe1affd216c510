package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.StorageOptions.Codec;
import dev.ebla.storage.encoding.Frames;
import dev.ebla.storage.encoding.Ints;
import dev.ebla.storage.encoding.ValuesCodec;
import dev.ebla.storage.encoding.ValuesCodec.Hint;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.vector.Picks;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/** Builds one track's {@link Stripe} for each block in turn, and holds them until the run ends. */
final class TrackWriter {
  private static final int LARGEST_INLINE = 24;
  private static final int BLOCKS_BETWEEN_TRIALS = 15;

  final int id;
  final Track track;

  private final LongArrayList states = new LongArrayList();
  private final ValuesBuilder[] vectors;
  private final ValuesBuilder values;
  private ByteWriter run = new ByteWriter();
  private boolean usedDictionary;
  private int blocksUntilCompressionTrial;

  TrackWriter(int id, Track track, int dictionaryBytes) {
    this.id = id;
    this.track = track;
    vectors = new ValuesBuilder[track.kind().vectors];
    Arrays.setAll(
        vectors, i -> new ValuesBuilder(track.width(i), i == Track.VALUES ? dictionaryBytes : 0));
    values = vectors[Track.VALUES];
  }

  /** Starts a cell of {@code row}, and returns where its value goes. */
  ValuesBuilder addCell(int row) {
    mark(row, Stripe.ONE_CELL, 0);
    return values;
  }

  void add(int row, Entry entry, long rowTime) {
    if (track.kind() == Track.Kind.COLUMN && entry.deletesColumn()) {
      mark(row, 0, Stripe.ERASES);
      return;
    }
    addCell(row).add(entry.value());
    vectors[Track.TIMESTAMPS].addNumber(entry.timestamp() - (entry.isPut() ? rowTime : 0));
    if (track.kind() == Track.Kind.REST) {
      vectors[Track.QUALIFIERS].add(entry.qualifier());
      vectors[Track.KINDS].addNumber(entry.kind().code());
      vectors[Track.UNTILS].addNumber(entry.until());
    }
  }

  /** Adds a row for each pick from {@code firstRow} on, in which a null erases. */
  void gather(int firstRow, Values[] sources, Picks picks, int from, int to) {
    int cellsBefore = values.count();
    values.gather(sources, picks, from, to);
    markOneCellEach(firstRow, to - from, values.count() - cellsBefore);
    if (values.count() - cellsBefore < to - from) {
      for (int i = from; i < to; i++) {
        if (sources[picks.sourceOf()[i]].isNull(picks.rowOf()[i])) {
          states.set(firstRow + i - from, Stripe.ERASES);
        }
      }
    }
  }

  /** Adds {@code rows} rows from {@code firstRow} on that all hold {@code value}. */
  void repeat(int firstRow, int rows, long value) {
    markOneCellEach(firstRow, rows, rows);
    values.addRepeated(value, rows);
  }

  private void markOneCellEach(int firstRow, int rows, int cells) {
    states.size(firstRow + rows);
    Arrays.fill(states.elements(), firstRow, firstRow + rows, Stripe.ONE_CELL);
    if (track.kind() == Track.Kind.COLUMN) {
      vectors[Track.TIMESTAMPS].addRepeated(0, cells);
    }
  }

  private void mark(int row, int add, int set) {
    if (states.size() <= row) {
      states.size(row + 1);
    }
    states.set(row, (states.getLong(row) + add) | set);
  }

  boolean isEmpty() {
    return states.isEmpty();
  }

  long blockBytes() {
    return values.storedBytes();
  }

  /** Ends the block. The result's frame is placed relative to {@link #takeRun}. */
  StripeInfo finishStripe(int rows, Codec codec, ByteWriter payload) {
    values.reviewDictionary();
    int cells = values.count();
    Values view = values.view();
    usedDictionary |= view.coded() && cells > 0;
    long[] bounds = bounds(view, cells);

    payload.truncate(0);
    states.size(rows);
    Ints.write(payload, states.elements(), rows);
    states.clear();
    for (int i = 0; i < vectors.length; i++) {
      ValuesCodec.write(payload, vectors[i].view(), cells, hint(i));
      vectors[i].clear();
    }
    if (payload.size() <= LARGEST_INLINE) {
      return new StripeInfo(id, Extent.NONE, payload.toBytes(), bounds[0], bounds[1]);
    }
    int start = run.size();
    // Packed integers rarely compress, so a failed trial is not repeated at once.
    if (blocksUntilCompressionTrial > 0) {
      blocksUntilCompressionTrial--;
      Frames.write(run, payload, Codec.NONE);
    } else if (!Frames.write(run, payload, codec) && payload.size() > 1024) {
      blocksUntilCompressionTrial = BLOCKS_BETWEEN_TRIALS;
    }
    Extent frame = new Extent(start, run.size() - start);
    return new StripeInfo(id, frame, Bytes.EMPTY, bounds[0], bounds[1]);
  }

  /** The frames since the last call. */
  ByteWriter takeRun() {
    ByteWriter frames = run;
    run = new ByteWriter();
    return frames;
  }

  /** Empty if no stripe refers to it. */
  Strings dictionary() {
    return usedDictionary ? values.dictionary() : Strings.EMPTY;
  }

  private Hint hint(int vector) {
    if (vector == Track.QUALIFIERS || track.kind() == Track.Kind.KEY) {
      return Hint.SORTED;
    }
    return vector == Track.VALUES && ColumnType.DOUBLE.equals(track.type())
        ? Hint.DOUBLES
        : Hint.NONE;
  }

  private long[] bounds(Values view, int cells) {
    ColumnType type = track.type();
    if (type == null || cells == 0) {
      return new long[2];
    }
    boolean floating = track.kind() == Track.Kind.COLUMN && type.isFloatingPoint();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < cells; i++) {
      long value =
          view.width() > 0 ? view.numbers()[i] : view.strings().prefix(view.stringIndex(i), 0);
      value = floating ? type.toKeyBits(value) : value;
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    return new long[] {min, max};
  }
}
