package dev.ebla.bulkload.input;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import java.util.List;

/**
 * Raw cells as records, in every format. A row of a typed table that has no cell is one record with
 * its key alone.
 */
public final class CellRecords {
  public static final int ROW = 0;
  public static final int FAMILY = 1;
  public static final int QUALIFIER = 2;
  public static final int TIMESTAMP = 3;
  public static final int VALUE = 4;

  public static final List<Field> FIELDS =
      List.of(
          new Field.KeyPart("row", ColumnType.BINARY, 0),
          column("family", ColumnType.STRING),
          column("qualifier", ColumnType.BINARY),
          column("timestamp", ColumnType.LONG),
          column("value", ColumnType.BINARY));

  private CellRecords() {}

  public static Field.Column column(String name, ColumnType type) {
    return new Field.Column(name, type, TableSchema.DEFAULT_FAMILY, Bytes.utf8(name));
  }
}
