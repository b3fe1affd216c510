package dev.ebla.storage.commitlog;

import com.google.common.primitives.Ints;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.entry.LayerCursor;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.sstable.SSTableWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A fenced log whose segments are sorted by table and row, so that a tablet's next server reads
 * only that tablet's records. The sorted form of a segment is an SSTable beside it:
 *
 * <pre>
 * row key    run (4)  table id (8)  the edit's row
 * timestamp  the largest long less 1 less the record's number, which puts the oldest first
 * value      clock (varint)  RowEdit
 * </pre>
 *
 * A run is as many consecutive records as the sorting server could spare the memory for. Most
 * segments are one run.
 */
public final class SortedLog implements Closeable {
  private static final TableSchema SCHEMA = TableSchema.builder().family("records").build();
  private static final int FAMILY = SCHEMA.families().get(0).id();
  private static final int GROUP = SCHEMA.groups().get(0).id();
  private static final long NEWEST = Entry.UNSTAMPED - 1;
  private static final long RUN_BYTES = Runtime.getRuntime().maxMemory() / 32;
  private static final int RECORD_OVERHEAD = 200;
  private static final StorageOptions OPTIONS =
      StorageOptions.ROWS
          .withCodec(StorageOptions.Codec.NONE)
          .withBloomFilter(StorageOptions.BloomFilter.NONE);

  private final FileSystem fs;
  private final Path folder;
  private final SSTableStore store;
  private final Map<LogSegment, Sorted> sorted = new HashMap<>();
  private @Nullable FencedLog log;

  private record Keyed(Bytes key, Entry entry) {}

  private record Sorted(Slice slice, int runs) {}

  public SortedLog(FileSystem fs, Path folder) {
    this.fs = fs;
    this.folder = folder;
    this.store = new SSTableStore(fs, folder, 0);
  }

  /** Whether some server has sorted the segment already. */
  public static boolean isSorted(FileSystem fs, LogSegment segment) throws IOException {
    return fs.exists(sortedFile(segment));
  }

  /** Sorts a segment, unless that is done. Several servers may do it at once. */
  public static void sort(FileSystem fs, LogSegment segment) throws IOException {
    sort(fs, segment, RUN_BYTES);
  }

  static void sort(FileSystem fs, LogSegment segment, long runBytes) throws IOException {
    if (isSorted(fs, segment)) {
      return;
    }
    Path partial = segment.file().suffix("." + UUID.randomUUID());
    try (FSDataOutputStream out = fs.create(partial, false)) {
      RunWriter runs = new RunWriter(new SSTableWriter(out, SCHEMA, OPTIONS), runBytes);
      LogReader.read(fs, segment, runs::add);
      runs.finish();
    } catch (IOException e) {
      // A damaged segment is tried again and again.
      fs.delete(partial, false);
      throw e;
    }
    // Not synced: what a power loss damages fails its checksums, and is sorted again.
    if (!fs.rename(partial, sortedFile(segment))) {
      fs.delete(partial, false);
    }
  }

  /**
   * Passes on a tablet's records above {@code floor}, those of each row in order. Sorts whatever
   * segment it needs that nobody has sorted.
   */
  public void replay(long tableId, RowRange rows, long floor, Consumer<LogRecord> records)
      throws IOException {
    if (log == null) {
      log = FencedLog.list(fs, folder);
    }
    long flushed = Math.max(floor, log.retired());
    for (LogSegment segment : log.above(floor)) {
      sortUnlessOpen(segment);
      try {
        Sorted file = open(segment);
        LayerCursor cursor = cursorOver(file.slice());
        for (int run = 0; run < file.runs(); run++) {
          for (cursor.seek(keysOf(run, tableId, rows)); cursor.row() != null; cursor.nextRow()) {
            replayRow(cursor, tableId, flushed, records);
          }
        }
      } catch (IOException e) {
        fs.delete(sortedFile(segment), false);
        throw e;
      }
    }
  }

  @Override
  public void close() {
    store.close();
  }

  private static void replayRow(
      LayerCursor row, long tableId, long flushed, Consumer<LogRecord> records) throws IOException {
    for (Entry entry = row.nextEntry(); entry != null; entry = row.nextEntry()) {
      long sequence = NEWEST - entry.timestamp();
      if (sequence > flushed) {
        ByteReader in = new ByteReader(entry.value().sharedArray());
        records.accept(new LogRecord(sequence, tableId, in.readVarint(), RowEdit.readFrom(in)));
      }
    }
  }

  private void sortUnlessOpen(LogSegment segment) throws IOException {
    if (!sorted.containsKey(segment)) {
      sort(fs, segment);
    }
  }

  private Sorted open(LogSegment segment) throws IOException {
    Sorted known = sorted.get(segment);
    if (known == null) {
      Path file = sortedFile(segment);
      Slice slice =
          new Slice(GROUP, file.getName(), fs.getFileStatus(file).getLen(), RowRange.ALL, 0);
      LayerCursor cursor = cursorOver(slice);
      cursor.seekLast(RowRange.ALL);
      Bytes last = cursor.row();
      known = new Sorted(slice, last == null ? 0 : Ints.fromByteArray(last.sharedArray()) + 1);
      sorted.put(segment, known);
    }
    return known;
  }

  private LayerCursor cursorOver(Slice slice) {
    return store.cursor(slice, ColumnFilter.ofGroup(SCHEMA, GROUP));
  }

  private static RowRange keysOf(int run, long tableId, RowRange rows) {
    Bytes table = prefixOf(run, tableId);
    Bytes end = rows.end();
    return new RowRange(
        table.concat(rows.start()), end == null ? table.prefixEnd() : table.concat(end));
  }

  private static Bytes prefixOf(int run, long tableId) {
    return Bytes.wrap(
        ByteBuffer.allocate(Integer.BYTES + Long.BYTES).putInt(run).putLong(tableId).array());
  }

  private static Path sortedFile(LogSegment segment) {
    return segment.file().suffix(".sorted");
  }

  private static final class RunWriter {
    private final SSTableWriter writer;
    private final long runBytes;
    private final List<Keyed> records = new ArrayList<>();
    private long bytes;
    private int run;

    RunWriter(SSTableWriter writer, long runBytes) {
      this.writer = writer;
      this.runBytes = runBytes;
    }

    void add(LogRecord record) throws IOException {
      Bytes key = prefixOf(run, record.tableId()).concat(record.edit().row());
      ByteWriter value = new ByteWriter().writeVarint(record.clockMicros());
      record.edit().writeTo(value);
      records.add(
          new Keyed(
              key, Entry.put(FAMILY, Bytes.EMPTY, NEWEST - record.sequence(), value.toBytes())));
      bytes += RECORD_OVERHEAD + key.size() + value.size();
      if (bytes >= runBytes) {
        writeRun();
      }
    }

    void finish() throws IOException {
      writeRun();
      writer.finish();
    }

    private void writeRun() throws IOException {
      records.sort(Comparator.comparing(Keyed::key));
      Bytes row = Bytes.EMPTY;
      for (Keyed record : records) {
        if (!record.key().equals(row)) {
          row = record.key();
          writer.startRow(row);
        }
        writer.add(record.entry());
      }
      records.clear();
      bytes = 0;
      run++;
    }
  }
}
