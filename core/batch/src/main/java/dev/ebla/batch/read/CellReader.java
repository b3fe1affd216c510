package dev.ebla.batch.read;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads a split cell by cell, so that a row of any width takes little memory. */
public final class CellReader implements Closeable {
  private final SplitReader<Row> parts;
  private Bytes row = Bytes.EMPTY;
  private Iterator<Cell> cells = Collections.emptyIterator();

  /** The first part of the next row, once it has been read. */
  private @Nullable Row ahead;

  private CellReader(SplitReader<Row> parts) {
    this.parts = parts;
  }

  public static CellReader open(Split split, Configuration conf, Selection selection)
      throws IOException {
    return new CellReader(
        SplitReader.of(
            split,
            conf,
            (reader, piece) -> reader.parts(split, split.pieces().get(piece), selection)));
  }

  /** Moves to the next row; false after the last. A row of a typed table may have no cells. */
  public boolean nextRow() throws IOException {
    while (nextPart()) {
      cells = Collections.emptyIterator();
    }
    Row first = ahead;
    ahead = null;
    row = first == null ? Bytes.EMPTY : first.key();
    cells = first == null ? Collections.emptyIterator() : first.cells().iterator();
    return first != null;
  }

  public Bytes row() {
    return row;
  }

  /** The current row's next cell, or null after its last. */
  public @Nullable Cell nextCell() throws IOException {
    return cells.hasNext() || nextPart() ? cells.next() : null;
  }

  public float progress() {
    return parts.progress();
  }

  @Override
  public void close() {
    parts.close();
  }

  /** False if the current row has no further part. */
  private boolean nextPart() throws IOException {
    Row part = ahead == null ? parts.next() : ahead;
    boolean goesOn = part != null && part.key().equals(row);
    ahead = goesOn ? null : part;
    if (part != null && goesOn) {
      cells = part.cells().iterator();
    }
    return goesOn;
  }
}
