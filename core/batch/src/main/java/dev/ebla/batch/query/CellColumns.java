package dev.ebla.batch.query;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.RowRange;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import java.util.List;

/** Any table as five columns, with a row for each version of each cell. */
public final class CellColumns {
  public static final Field ROW = new Field.KeyPart("row", ColumnType.BINARY, 0);
  public static final Field FAMILY = new Field.KeyPart("family", ColumnType.STRING, 1);
  public static final Field QUALIFIER = new Field.KeyPart("qualifier", ColumnType.BINARY, 2);

  /** In microseconds. It is null only in a write, where it stands for the commit's time. */
  public static final Field TIMESTAMP =
      new Field.Column("timestamp", ColumnType.LONG, "", Bytes.EMPTY);

  public static final Field VALUE = new Field.KeyPart("value", ColumnType.BINARY, 3);
  public static final List<Field> ALL = List.of(ROW, FAMILY, QUALIFIER, TIMESTAMP, VALUE);

  private static final int MAX_QUALIFIERS = 1000;

  private CellColumns() {}

  /** One of the five columns. */
  static Bytes valueOf(Field field, Bytes row, Cell cell) {
    return switch (field.name()) {
      case "row" -> row;
      case "family" -> Bytes.utf8(cell.family());
      case "qualifier" -> cell.qualifier();
      case "timestamp" -> Bytes.ofLong(cell.timestamp());
      default -> cell.value();
    };
  }

  /** The families and columns outside which no cell passes; it chooses none if no cell can. */
  static Selection selectionOf(TableSchema schema, Condition condition) {
    Selection selection = Selection.ALL_VERSIONS;
    for (Family family : schema.families()) {
      List<RowRange> qualifiers =
          condition.given(FAMILY, Bytes.utf8(family.name())).valuesOf(QUALIFIER).ranges();
      if (qualifiers.size() > MAX_QUALIFIERS
          || !qualifiers.stream().allMatch(RowRange::isSingleRow)) {
        selection = selection.family(family.name());
      } else {
        for (RowRange qualifier : qualifiers) {
          selection = selection.column(family.name(), qualifier.start());
        }
      }
    }
    return selection;
  }
}
