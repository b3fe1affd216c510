package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.encoding.Frames;
import dev.ebla.storage.encoding.ValuesCodec;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.vector.Picks;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Writes one SSTable from rows in order, given entry by entry or column by column. It holds one run
 * in memory, and the index, dictionaries and Bloom filters.
 *
 * <pre>
 * run ... run   dictionaries   Bloom filters   index   footer
 * </pre>
 */
public final class SSTableWriter {
  private static final int LARGEST_STEP = 512;

  private final OutputStream out;
  private final TableSchema schema;
  private final StorageOptions options;
  private final Tracks tracks;
  private final BlockBuilder block;
  private final List<BlockInfo> blocks = new ArrayList<>();
  private final ByteWriter filters = new ByteWriter();
  private int firstBlockOfRun;
  private long runBytes;
  private long position;
  private Bytes firstKey = Bytes.EMPTY;
  private Bytes lastKey = Bytes.EMPTY;
  private long rowBytes;
  private int step = 1;

  /** The caller syncs and closes {@code out}. */
  public SSTableWriter(OutputStream out, TableSchema schema, StorageOptions options) {
    this.out = out;
    this.schema = schema;
    this.options = options;
    this.tracks = new Tracks(schema);
    this.block = new BlockBuilder(tracks, options);
  }

  /** Starts a row, which must then get at least one entry. */
  public void startRow(Bytes key) throws IOException {
    advanceTo(key, key);
    if (block.isFull()) {
      finishBlock();
    }
    block.startRow(key);
    rowBytes = 0;
  }

  /** Adds the row's next entry, in their stored order. */
  public void add(Entry entry) throws IOException {
    if (rowBytes >= options.blockBytes() && block.bytes() >= options.blockBytes()) {
      finishBlock();
      block.startRow(lastKey);
      rowBytes = 0;
    }
    rowBytes += block.add(entry);
  }

  /**
   * Adds the picks from {@code from} up to {@code to} as typed rows, whose cells take the slice's
   * timestamp.
   *
   * @param columns what the sources' columns are
   */
  public void addRows(List<Field.Column> columns, Picks picks, int from, int to)
      throws IOException {
    if (from == to) {
      return;
    }
    advanceTo(picks.key(from), picks.key(to - 1));
    List<TrackWriter> targets =
        columns.stream()
            .map(c -> Objects.requireNonNull(tracks.typed(Tracks.nameOf(schema, c))))
            .toList();
    for (int next = from; next < to; ) {
      if (block.isFull()) {
        finishBlock();
      }
      int count = Math.min(step, Math.min(to - next, BlockInfo.MAX_ROWS - block.rows()));
      long before = block.bytes();
      block.gather(targets, picks, next, next + count);
      next += count;
      // Steps of a quarter of a block keep blocks near their size, however large the rows are.
      long bytesPerRow = Math.max(1, (block.bytes() - before) / count);
      long fitting = Math.max(1, options.blockBytes() / 4 / bytesPerRow);
      step = (int) Math.min(fitting, Math.min(2 * step, LARGEST_STEP));
    }
  }

  public boolean isEmpty() {
    return firstKey.isEmpty();
  }

  /** The smallest range that holds the rows so far. */
  public RowRange range() {
    return isEmpty()
        ? new RowRange(firstKey, firstKey)
        : new RowRange(firstKey, lastKey.successor());
  }

  /** About the file's size so far; after {@link #finish}, exactly. */
  public long bytes() {
    return position + runBytes;
  }

  public void finish() throws IOException {
    if (block.rows() > 0) {
      finishBlock();
    }
    finishRun();
    List<Extent> dictionaries = new ArrayList<>();
    for (TrackWriter track : tracks.byId()) {
      dictionaries.add(writeDictionary(track.dictionary()));
    }
    Extent filtersAt =
        filters.size() == 0 ? Extent.NONE : writeFrame(filters, StorageOptions.Codec.NONE);
    List<Track> names = tracks.byId().stream().map(writer -> writer.track).toList();
    ByteWriter index = new ByteWriter();
    new Index(
            options.runBytes() > 0,
            options.inMemory(),
            options.bloomFilter(),
            names,
            dictionaries,
            filtersAt,
            blocks)
        .writeTo(index);
    ByteWriter footer = new ByteWriter();
    Footer.write(footer, writeFrame(index, options.codec()));
    write(footer);
  }

  private void advanceTo(Bytes first, Bytes last) {
    if (first.compareTo(lastKey) <= 0) {
      throw new IllegalArgumentException("row '" + first + "' does not follow '" + lastKey + "'");
    }
    firstKey = isEmpty() ? first : firstKey;
    lastKey = last;
  }

  private void finishBlock() throws IOException {
    BlockInfo finished = block.finish(filters);
    blocks.add(finished);
    runBytes += finished.storedBytes();
    if (runBytes >= options.runBytes()) {
      finishRun();
    }
  }

  /** Writes the run's stripes track by track. A run of one block is that block in one piece. */
  private void finishRun() throws IOException {
    long[] starts = new long[tracks.byId().size()];
    for (TrackWriter track : tracks.byId()) {
      starts[track.id] = position;
      write(track.takeRun());
    }
    for (; firstBlockOfRun < blocks.size(); firstBlockOfRun++) {
      BlockInfo placed = blocks.get(firstBlockOfRun);
      List<StripeInfo> stripes =
          placed.stripes().stream().map(stripe -> stripe.movedBy(starts[stripe.track()])).toList();
      blocks.set(firstBlockOfRun, placed.withStripes(stripes));
    }
    runBytes = 0;
  }

  private Extent writeDictionary(Strings entries) throws IOException {
    if (entries.count() == 0) {
      return Extent.NONE;
    }
    ByteWriter payload = new ByteWriter().writeVarint(entries.count());
    ValuesCodec.write(payload, Values.ofStrings(entries), entries.count(), ValuesCodec.Hint.NONE);
    return writeFrame(payload, options.codec());
  }

  private Extent writeFrame(ByteWriter payload, StorageOptions.Codec codec) throws IOException {
    ByteWriter frame = new ByteWriter();
    Frames.write(frame, payload, codec);
    Extent extent = new Extent(position, frame.size());
    write(frame);
    return extent;
  }

  private void write(ByteWriter bytes) throws IOException {
    if (bytes.size() > 0) {
      out.write(bytes.array(), 0, bytes.size());
      position += bytes.size();
    }
  }
}
