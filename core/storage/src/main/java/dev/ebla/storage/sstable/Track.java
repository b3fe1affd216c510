package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * What one series of a file's stripes holds. A block has at most one stripe of each track.
 *
 * @param family the family of a column or of the rest; the position of a key part
 * @param type {@link ColumnType#stored} of a typed table's field; otherwise null
 */
record Track(Kind kind, int family, Bytes qualifier, @Nullable ColumnType type) {

  enum Kind {
    /** One part of the row keys, or in a table of raw cells the whole keys. */
    KEY(0, 1),
    /** A timestamp for each row, to which those of its cells are relative. */
    ROW_TIMES(1, 1),
    /** One frequent or typed column: values and timestamps. */
    COLUMN(2, 2),
    /** A family's other cells and tombstones: also qualifiers, kinds and ends of time ranges. */
    REST(3, 5);

    private final int code;
    final int vectors;

    Kind(int code, int vectors) {
      this.code = code;
      this.vectors = vectors;
    }
  }

  static final int VALUES = 0;
  static final int TIMESTAMPS = 1;
  static final int QUALIFIERS = 2;
  static final int KINDS = 3;
  static final int UNTILS = 4;

  static final Track ROW_TIMES = new Track(Kind.ROW_TIMES, 0, Bytes.EMPTY, null);

  static Track key(int position, @Nullable ColumnType type) {
    return new Track(Kind.KEY, position, Bytes.EMPTY, type);
  }

  static Track rest(int family) {
    return new Track(Kind.REST, family, Bytes.EMPTY, null);
  }

  /** The width of the values in one of a stripe's vectors; 0 for byte strings. */
  int width(int vector) {
    if (vector == VALUES && kind != Kind.ROW_TIMES) {
      return type == null ? 0 : type.width();
    }
    return vector == QUALIFIERS ? 0 : Long.BYTES;
  }

  void writeTo(ByteWriter out) {
    out.writeByte(kind.code).writeVarint(family).writeBytes(qualifier);
    out.writeString(type == null ? "" : type.toString());
  }

  static Track readFrom(ByteReader in) {
    int code = in.readByte();
    for (Kind kind : Kind.values()) {
      if (kind.code == code) {
        int family = in.readInt();
        Bytes qualifier = in.readBytes();
        String type = in.readString();
        return new Track(kind, family, qualifier, type.isEmpty() ? null : ColumnType.parse(type));
      }
    }
    throw new CorruptDataException("no kind of track has the code " + code);
  }
}
