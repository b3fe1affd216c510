package dev.ebla.model;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A row as it stood at one moment. Cells come family by family, in the order in which the families
 * were created; then by qualifier; then newest first. A row of a typed table may have no cells.
 */
public record Row(Bytes key, List<Cell> cells) implements Serializable {
  public Row {
    cells = List.copyOf(cells);
  }

  /** The newest value of a column. */
  public Optional<Bytes> value(String family, Bytes qualifier) {
    for (Cell cell : cells) {
      if (cell.qualifier().equals(qualifier) && cell.family().equals(family)) {
        return Optional.of(cell.value());
      }
    }
    return Optional.empty();
  }
}
