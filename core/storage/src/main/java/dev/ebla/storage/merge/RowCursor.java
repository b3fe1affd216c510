package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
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
  private Bytes row = Bytes.EMPTY;
  private @Nullable Entry next;

  RowCursor(TableSchema schema, LayerQueue layers, RowMerger merger) {
    this.schema = schema;
    this.layers = layers;
    this.merger = merger;
  }

  /** Moves to the next row that has anything to show; false after the last. */
  public boolean nextRow() throws IOException {
    for (List<Layer> holders = layers.nextRow(); !holders.isEmpty(); holders = layers.nextRow()) {
      row = holders.get(0).row();
      merger.start(holders);
      next = merger.next();
      if (next != null) {
        if (next.family() == Entry.ROW_FAMILY) {
          next = merger.next();
        }
        return true;
      }
    }
    next = null;
    return false;
  }

  public Bytes row() {
    return row;
  }

  /** The current row's next cell, or null after its last. */
  public @Nullable Cell nextCell() throws IOException {
    Entry entry = next;
    if (entry == null) {
      return null;
    }
    next = merger.next();
    String family = Objects.requireNonNull(schema.familyById(entry.family())).name();
    return new Cell(family, entry.qualifier(), entry.timestamp(), entry.value());
  }

  /** The current row, with the cells that have not been read yet. */
  public Row readRow() throws IOException {
    List<Cell> cells = new ArrayList<>();
    for (Cell cell = nextCell(); cell != null; cell = nextCell()) {
      cells.add(cell);
    }
    return new Row(row, cells);
  }
}
