package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the pieces that one {@link RowPacker} made, in order. */
public final class RowUnpacker {
  private final List<Row> rows = new ArrayList<>();
  private final List<Cell> cells = new ArrayList<>();
  private @Nullable Bytes key;
  private String family = "";

  public RowUnpacker add(ByteReader in) {
    while (in.remaining() > 0) {
      int item = in.readByte();
      switch (item) {
        case RowPacker.ROW -> {
          endRow();
          key = in.readBytes();
        }
        case RowPacker.FAMILY -> family = in.readString();
        case RowPacker.CELL ->
            cells.add(new Cell(family, in.readBytes(), in.readVarint(), in.readBytes()));
        default -> throw new CorruptDataException("unknown item " + item + " in packed rows");
      }
    }
    return this;
  }

  /** The rows, once every piece has been added. */
  public List<Row> finish() {
    endRow();
    return rows;
  }

  private void endRow() {
    if (key != null) {
      rows.add(new Row(key, cells));
      cells.clear();
      key = null;
    }
  }
}
