package dev.ebla.storage.commitlog;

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
 * row key    table id (8)  the edit's row
 * timestamp  the largest long less 1 less the record's number, which puts the oldest first
 * value      clock (varint)  RowEdit
 * </pre>
 */
public final class SortedLog implements Closeable {
  private static final TableSchema SCHEMA = TableSchema.builder().family("records").build();
  private static final int FAMILY = SCHEMA.families().get(0).id();
  private static final int GROUP = SCHEMA.groups().get(0).id();
  private static final long NEWEST = Entry.UNSTAMPED - 1;
  private static final StorageOptions OPTIONS =
      StorageOptions.ROWS
          .withCodec(StorageOptions.Codec.NONE)
          .withBloomFilter(StorageOptions.BloomFilter.NONE);

  private final FileSystem fs;
  private final Path folder;
  private final SSTableStore store;
  private final Map<LogSegment, Slice> sorted = new HashMap<>();
  private @Nullable FencedLog log;

  private record Keyed(Bytes key, Entry entry) {}

  public SortedLog(FileSystem fs, Path folder) {
    this.fs = fs;
    this.folder = folder;
    this.store = new SSTableStore(fs, folder, 0);
  }

  /** Whether some server has sorted the segment already. */
  public static boolean isSorted(FileSystem fs, LogSegment segment) throws IOException {
    return fs.exists(sortedFile(segment));
  }

  /** Sorts a segment in memory, unless that is done. Several servers may do it at once. */
  public static void sort(FileSystem fs, LogSegment segment) throws IOException {
    if (isSorted(fs, segment)) {
      return;
    }
    List<Keyed> records = new ArrayList<>();
    LogReader.read(fs, segment, record -> records.add(keyed(record)));
    records.sort(Comparator.comparing(Keyed::key));
    Path partial = segment.file().suffix("." + UUID.randomUUID());
    try (FSDataOutputStream out = fs.create(partial, false)) {
      SSTableWriter writer = new SSTableWriter(out, SCHEMA, OPTIONS);
      Bytes row = Bytes.EMPTY;
      for (Keyed record : records) {
        if (!record.key().equals(row)) {
          row = record.key();
          writer.startRow(row);
        }
        writer.add(record.entry());
      }
      writer.finish();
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
    Bytes table = Bytes.ofLong(tableId);
    Bytes end = rows.end();
    RowRange keys =
        new RowRange(
            table.concat(rows.start()), end == null ? table.prefixEnd() : table.concat(end));
    if (log == null) {
      log = FencedLog.list(fs, folder);
    }
    long flushed = Math.max(floor, log.retired());
    for (LogSegment segment : log.above(floor)) {
      LayerCursor cursor = store.cursor(slice(segment), ColumnFilter.ofGroup(SCHEMA, GROUP));
      try {
        for (cursor.seek(keys); cursor.row() != null; cursor.nextRow()) {
          for (Entry entry = cursor.nextEntry(); entry != null; entry = cursor.nextEntry()) {
            long sequence = NEWEST - entry.timestamp();
            if (sequence > flushed) {
              ByteReader in = new ByteReader(entry.value().sharedArray());
              records.accept(
                  new LogRecord(sequence, tableId, in.readVarint(), RowEdit.readFrom(in)));
            }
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

  private Slice slice(LogSegment segment) throws IOException {
    Slice slice = sorted.get(segment);
    if (slice == null) {
      sort(fs, segment);
      Path file = sortedFile(segment);
      slice = new Slice(GROUP, file.getName(), fs.getFileStatus(file).getLen(), RowRange.ALL, 0);
      sorted.put(segment, slice);
    }
    return slice;
  }

  private static Keyed keyed(LogRecord record) {
    ByteWriter value = new ByteWriter().writeVarint(record.clockMicros());
    record.edit().writeTo(value);
    return new Keyed(
        Bytes.ofLong(record.tableId()).concat(record.edit().row()),
        Entry.put(FAMILY, Bytes.EMPTY, NEWEST - record.sequence(), value.toBytes()));
  }

  private static Path sortedFile(LogSegment segment) {
    return segment.file().suffix(".sorted");
  }
}
