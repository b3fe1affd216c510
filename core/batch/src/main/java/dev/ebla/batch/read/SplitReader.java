package dev.ebla.batch.read;

import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Reads a split: straight from the file system, at no cost to the servers, or else from one of
 * them.
 *
 * @param <T> rows, or batches of columns
 */
public final class SplitReader<T> implements Closeable {
  /** Starts the scan of the piece with an index. */
  @FunctionalInterface
  public interface Opener<T> {
    Source<T> open(PieceReader reader, int piece) throws IOException;
  }

  private final Split split;
  private final PieceReader reader;
  private final Opener<T> opener;
  private @Nullable Source<T> source;
  private int piecesDone;

  /** Closes {@code reader} when it is closed. */
  public SplitReader(Split split, PieceReader reader, Opener<T> opener) {
    this.split = split;
    this.reader = reader;
    this.opener = opener;
  }

  static <T> SplitReader<T> of(Split split, Configuration conf, Opener<T> opener)
      throws IOException {
    return new SplitReader<>(split, PieceReader.of(conf, split), opener);
  }

  public static SplitReader<Row> ofRows(Split split, Configuration conf, Selection selection)
      throws IOException {
    return of(
        split, conf, (reader, piece) -> reader.rows(split, split.pieces().get(piece), selection));
  }

  /**
   * A row of more than {@code maxCells} comes as several, one after the other, with the same key.
   */
  public static SplitReader<Row> ofRows(
      Split split, Configuration conf, Selection selection, int maxCells) throws IOException {
    if (maxCells < 1) {
      throw new IllegalArgumentException("a row's part takes at least 1 cell, not " + maxCells);
    }
    return maxCells == Integer.MAX_VALUE
        ? ofRows(split, conf, selection)
        : of(
            split,
            conf,
            (reader, piece) ->
                new JoinedRows(
                    reader.parts(split, split.pieces().get(piece), selection), maxCells));
  }

  public static SplitReader<Batch> ofFields(Split split, Configuration conf, List<Field> fields)
      throws IOException {
    return of(
        split, conf, (reader, piece) -> reader.fields(split, split.pieces().get(piece), fields));
  }

  /** Null after the last. */
  public @Nullable T next() throws IOException {
    split.lease().keep();
    while (piecesDone < split.pieces().size()) {
      if (source == null) {
        source = opener.open(reader, piecesDone);
      }
      T next = source.next();
      if (next != null) {
        return next;
      }
      reader.endScans();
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
    reader.close();
  }
}
