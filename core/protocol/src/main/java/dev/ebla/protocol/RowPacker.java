package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.codec.ByteWriter;

/**
 * Packs rows as a run of items, which {@link RowUnpacker} reads.
 *
 * <pre>
 * 01 key                        starts a row
 * 02 name                       the family of the cells that follow, in this row and later ones
 * 03 qualifier timestamp value  a cell
 * 04 label                      the label of the cells that follow; at first, empty
 * </pre>
 */
public final class RowPacker {
  static final int ROW = 1;
  static final int FAMILY = 2;
  static final int CELL = 3;
  static final int LABEL = 4;

  private ByteWriter out = new ByteWriter(256);
  private String family = "";
  private String label = "";

  public void startRow(Bytes key) {
    out.writeByte(ROW).writeBytes(key);
  }

  public void add(Cell cell) {
    if (!cell.family().equals(family)) {
      family = cell.family();
      out.writeByte(FAMILY).writeString(family);
    }
    if (!cell.label().equals(label)) {
      label = cell.label();
      out.writeByte(LABEL).writeString(label);
    }
    out.writeByte(CELL).writeBytes(cell.qualifier());
    out.writeVarint(cell.timestamp()).writeBytes(cell.value());
  }

  /** The bytes packed since the last {@link #take}. */
  public int size() {
    return out.size();
  }

  /** Hands over what is packed so far. Later items continue it, even within a row. */
  public ByteWriter take() {
    return take(0);
  }

  /** Also sets aside room for the items that follow. */
  public ByteWriter take(int nextCapacity) {
    ByteWriter packed = out;
    out = new ByteWriter(nextCapacity);
    return packed;
  }
}
