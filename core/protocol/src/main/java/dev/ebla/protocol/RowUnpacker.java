package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the pieces that one {@link RowPacker} made, in order. */
public final class RowUnpacker {
  private final List<Row> rows = new ArrayList<>();
  private final List<Cell> cells = new ArrayList<>();
  private @Nullable Bytes key;
  private String family = "";
  private String label = "";

  /** The row that is the body of a reply, if there is one. */
  public static Optional<Row> rowOf(Bytes body) {
    return new RowUnpacker().add(new ByteReader(body.sharedArray())).finish().stream().findFirst();
  }

  public RowUnpacker add(ByteReader in) {
    while (in.remaining() > 0) {
      int item = in.readByte();
      switch (item) {
        case RowPacker.ROW -> {
          endRow();
          key = in.readBytes();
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
