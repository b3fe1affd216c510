package dev.ebla.batch.read;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.storage.merge.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the parts of rows together again, up to a number of cells. */
final class JoinedRows implements Source<Row> {
  private final Source<Row> parts;
  private final int maxCells;
  private @Nullable Row ahead;

  /** How many cells of {@link #ahead} have been given. */
  private int given;

  JoinedRows(Source<Row> parts, int maxCells) {
    this.parts = parts;
    this.maxCells = maxCells;
  }

  @Override
  public @Nullable Row next() throws IOException {
    Row part = ahead == null ? parts.next() : ahead;
    if (part == null) {
      return null;
    }
    Bytes key = part.key();
    List<Cell> cells = new ArrayList<>();
    while (part != null && part.key().equals(key) && cells.size() < maxCells) {
      int taken = Math.min(part.cells().size() - given, maxCells - cells.size());
      cells.addAll(part.cells().subList(given, given + taken));
      given += taken;
      if (given == part.cells().size()) {
        part = parts.next();
        given = 0;
      }
    }
    ahead = part;
    return new Row(key, cells);
  }
}
