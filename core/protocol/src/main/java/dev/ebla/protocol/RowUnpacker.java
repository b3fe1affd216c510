package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the pieces that one {@link RowPacker} made, in order. */
public final class RowUnpacker {
  private List<Row> rows = new ArrayList<>();
  private final List<Cell> cells = new ArrayList<>();
  private Bytes key = Bytes.EMPTY;
  private boolean rowBegun;
  private String family = "";
  private String label = "";

  /** The row that is the body of a reply, if there is one. */
  public static Optional<Row> rowOf(Bytes body) {
    List<Row> found = new RowUnpacker().add(new ByteReader(body.sharedArray())).finish();
    return found.isEmpty() ? Optional.empty() : Optional.of(found.get(0));
  }

  public RowUnpacker add(ByteReader in) {
    while (in.remaining() > 0) {
      int item = in.readByte();
      switch (item) {
        case RowPacker.ROW -> {
          endRow();
          key = in.readBytes();
          rowBegun = true;
        }
        case RowPacker.FAMILY -> family = in.readString();
        case RowPacker.LABEL -> label = in.readString();
        case RowPacker.CELL ->
            cells.add(new Cell(family, in.readBytes(), in.readVarint(), in.readBytes(), label));
        default -> throw new CorruptDataException("unknown item " + item + " in packed rows");
      }
    }
    return this;
  }

  /** Hands over the rows so far, except the last, which the next piece may continue. */
  public List<Row> takeWholeRows() {
    List<Row> whole = rows;
    rows = new ArrayList<>();
    return whole;
  }

  /**
   * Hands over all rows so far. If more of the last is added, it comes as a row with the same key.
   */
  public List<Row> finish() {
    endRow();
    return takeWholeRows();
  }

  private void endRow() {
    if (rowBegun || !cells.isEmpty()) {
      rows.add(new Row(key, cells));
      cells.clear();
      rowBegun = false;
    }
  }
}
