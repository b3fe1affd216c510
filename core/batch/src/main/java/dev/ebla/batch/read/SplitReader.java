package dev.ebla.batch.read;

import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.merge.BatchCursor;
import dev.ebla.storage.merge.RowCursor;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a split's SSTables straight from the file system, at no cost to the servers.
 *
 * @param <T> rows, or batches of columns
 */
public final class SplitReader<T> implements Closeable {
  /** Enough for neighbouring ranges to share a block. */
  private static final long CACHE_BYTES = 8 << 20;

  @FunctionalInterface
  private interface Source<T> {
    @Nullable T next() throws IOException;
  }

  @FunctionalInterface
  private interface Opener<T> {
    Source<T> open(TabletView view, RowSet rows) throws IOException;
  }

  private final Split split;
  private final SSTableStore store;
  private final Opener<T> opener;
  private @Nullable Source<T> source;
  private int piecesDone;

  private SplitReader(Split split, Configuration conf, Opener<T> opener) throws IOException {
    this.split = split;
    this.store =
        new SSTableStore(
            FileSystems.shared(split.root(), conf), new Path(split.root()), CACHE_BYTES);
    this.opener = opener;
  }

  public static SplitReader<Row> ofRows(Split split, Configuration conf, Selection selection)
      throws IOException {
    return new SplitReader<>(
        split,
        conf,
        (view, rows) -> {
          RowCursor cursor = view.scan(rows, selection);
          return () -> cursor.nextRow() ? cursor.readRow() : null;
        });
  }

  public static SplitReader<Batch> ofFields(Split split, Configuration conf, List<Field> fields)
      throws IOException {
    return new SplitReader<>(
        split,
        conf,
        (view, rows) -> {
          BatchCursor cursor = view.scanFields(rows, fields);
          return cursor::next;
        });
  }

  /** Null after the last. */
  public @Nullable T next() throws IOException {
    split.lease().keep();
    while (piecesDone < split.pieces().size()) {
      if (source == null) {
        Split.Piece piece = split.pieces().get(piecesDone);
        TabletView view =
            new TabletView(
                split.table().schema(), List.of(), piece.stack(), store, split.nowMicros());
        source = opener.open(view, piece.rows());
      }
      T next = source.next();
      if (next != null) {
        return next;
      }
      store.close();
      source = null;
      piecesDone++;
    }
    return null;
  }

  /** The share of the split's tablets that have been read, from 0 to 1. */
  public float progress() {
    return (float) piecesDone / split.pieces().size();
  }

  @Override
  public void close() {
    store.close();
  }
}
