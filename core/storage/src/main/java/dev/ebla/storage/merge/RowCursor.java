package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.entry.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A scan's rows, each as it stood at one moment, cell by cell so that wide rows stream. */
public final class RowCursor {
  private final TableSchema schema;
  private final LayerQueue layers;
  private final RowMerger merger;
  private final Retention retention;
  private final boolean showsEmptyRows;
  private final @Nullable FilterRun filter;
  private boolean watchesAges;
  private long unchangedUntil = Long.MAX_VALUE;
  private Bytes row = Bytes.EMPTY;
  private boolean marked;
  private boolean shown;

  /** The cell that was read to learn whether the row has any, until it is handed out. */
  private @Nullable Cell first;

  RowCursor(
      TableSchema schema,
      Selection selection,
      LayerQueue layers,
      RowMerger merger,
      Retention retention) {
    this.schema = schema;
    this.layers = layers;
    this.merger = merger;
    this.retention = retention;
    this.showsEmptyRows = !selection.isFiltered();
    this.filter = selection.hasFilter() ? new FilterRun(schema, selection.filter()) : null;
  }

  RowCursor watchingAges() {
    watchesAges = true;
    return this;
  }

  /** The last time at which no rule can have collected any cell that has been read so far. */
  public long unchangedUntil() {
    return watchesAges ? unchangedUntil : Long.MIN_VALUE;
  }

  /** Moves to the next row that has anything to show; false after the last. */
  public boolean nextRow() throws IOException {
    while (step()) {
      if (shown) {
        return true;
      }
    }
    return false;
  }

  /**
   * Moves to the next stored row, even if it is deleted or filtered out; false after the last. It
   * is for a caller who cannot wait for the next row that {@link #isShown}.
   */
  public boolean step() throws IOException {
    List<Layer> holders = layers.nextRow();
    shown = false;
    first = null;
    if (holders.isEmpty()) {
      return false;
    }
    row = holders.get(0).row();
    marked = false;
    merger.start(holders);
    if (filter != null) {
      filter.startRow(row);
    }
    first = nextSelected();
    shown = first != null || (marked && showsEmptyRows);
    return true;
  }

  /**
   * Ends a scan that will go on from {@code key}, or up to it if reversed. What has been read ahead
   * is kept a few seconds for that scan.
   */
  public void pauseAt(Bytes key) {
    layers.pauseAt(key);
  }

  /** Whether the current row is part of the result. */
  public boolean isShown() {
    return shown;
  }

  public Bytes row() {
    return row;
  }

  /** The current row's next cell, or null after its last. */
  public @Nullable Cell nextCell() throws IOException {
    Cell cell = first;
    first = null;
    return cell != null || !shown ? cell : nextSelected();
  }

  /** The current row, with the cells that have not been read yet. */
  public Row readRow() throws IOException {
    List<Cell> cells = new ArrayList<>();
    for (Cell cell = nextCell(); cell != null; cell = nextCell()) {
      cells.add(cell);
    }
    return new Row(row, cells);
  }

  private @Nullable Cell nextSelected() throws IOException {
    return filter == null ? nextMerged() : filter.next(this::nextMerged);
  }

  private @Nullable Entry nextEntry() throws IOException {
    Entry entry = merger.next();
    if (watchesAges && entry != null) {
      unchangedUntil =
          Math.min(unchangedUntil, retention.keptUntil(entry.family(), entry.timestamp()));
    }
    return entry;
  }

  private @Nullable Cell nextMerged() throws IOException {
    Entry entry = nextEntry();
    if (entry != null && entry.family() == Entry.ROW_FAMILY) {
      marked = true;
      entry = nextEntry();
    }
    if (entry == null) {
      return null;
    }
    String family = Objects.requireNonNull(schema.familyById(entry.family())).name();
    return new Cell(family, entry.qualifier(), entry.timestamp(), entry.value());
  }
}
