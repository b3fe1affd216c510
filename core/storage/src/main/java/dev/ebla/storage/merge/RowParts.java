package dev.ebla.storage.merge;

import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scan in bounded memory: a wide row comes as several, one after the other, with the same key.
 */
public final class RowParts implements Source<Row> {
  private static final int PART_BYTES = 1 << 20;
  private static final int CELL_OVERHEAD = 100;

  private final RowCursor cursor;
  private @Nullable Cell ahead;

  public RowParts(RowCursor cursor) {
    this.cursor = cursor;
  }

  /** About the heap that a cell takes. */
  public static long bytesOf(Cell cell) {
    return (long) CELL_OVERHEAD + cell.qualifier().size() + cell.value().size();
  }

  @Override
  public @Nullable Row next() throws IOException {
    if (ahead == null) {
      if (!cursor.nextRow()) {
        return null;
      }
      ahead = cursor.nextCell();
    }
    List<Cell> cells = new ArrayList<>();
    for (long bytes = 0; ahead != null && bytes < PART_BYTES; ahead = cursor.nextCell()) {
      cells.add(ahead);
      bytes += bytesOf(ahead);
    }
    return new Row(cursor.row(), cells);
  }
}
