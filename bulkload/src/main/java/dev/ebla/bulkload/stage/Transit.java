package dev.ebla.bulkload.stage;

import static java.util.Objects.requireNonNullElse;

import dev.ebla.bulkload.input.CellRecords;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.Salt;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.vector.Picks;
import dev.ebla.storage.vector.StringsBuilder;
import dev.ebla.storage.vector.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries rows through the column sort that cannot be written as plain columns: rows that each omit
 * other columns, maps that stand for families, and rows of a raw table. They are sorted as rows of
 * a made-up table, with one more column that says what each omits, and then become mutations.
 */
final class Transit {
  private final TableSchema target;
  private final List<Field> fields;
  private final List<Field> carried = new ArrayList<>();
  private final TableSchema schema;

  Transit(TableSchema target, List<Field> fields) {
    this.target = target;
    this.fields = fields;
    for (Field field : fields) {
      carried.add(
          field instanceof Field.KeyPart ? field : column(carried.size(), field.type().stored()));
    }
    carried.add(column(carried.size(), ColumnType.BINARY));
    TableSchema.Builder builder = TableSchema.builder();
    carried.forEach(builder::field);
    schema = builder.salt(target.typed() == null ? Salt.NONE : target.typed().salt()).build();
  }

  /** No field of a user's has such a name. */
  private static Field column(int position, ColumnType type) {
    return CellRecords.column("\0" + position, type);
  }

  TableSchema schema() {
    return schema;
  }

  List<Field> fields() {
    return carried;
  }

  /** The rows' columns, and for each row a bitmap of the fields that it omits. */
  List<Values> carry(ShareReader.Rows rows) {
    StringsBuilder bitmaps = new StringsBuilder();
    byte[] bitmap = new byte[(fields.size() + Byte.SIZE - 1) / Byte.SIZE];
    for (int row = 0; row < rows.count(); row++) {
      Arrays.fill(bitmap, (byte) 0);
      for (int field = 0; field < fields.size(); field++) {
        bitmap[field / Byte.SIZE] |= (byte) (rows.omits(field, row) ? 1 << (field % Byte.SIZE) : 0);
      }
      bitmaps.add(bitmap, 0, bitmap.length);
    }
    List<Values> columns = new ArrayList<>(rows.columns());
    columns.add(Values.ofStrings(bitmaps.view()));
    return columns;
  }

  /** A carried row's key in the real table. */
  Bytes rowKey(Bytes carriedKey) {
    return target.typed() == null ? schema.requireTyped().splitKey(carriedKey).get(0) : carriedKey;
  }

  RowMutation mutation(Picks picks, int pick) {
    List<Values> columns = picks.sources().get(picks.sourceOf()[pick]).columns();
    int row = picks.rowOf()[pick];
    BitSet omitted = BitSet.valueOf(columns.getLast().bytes(row).sharedArray());
    RowMutation.Builder mutation = RowMutation.builder(rowKey(picks.key(pick)));
    int column = 0;
    for (int field = 0; field < fields.size(); field++) {
      if (fields.get(field) instanceof Field.Stored stored) {
        Values values = columns.get(column++);
        if (!omitted.get(field)) {
          write(stored, values.isNull(row) ? null : values.bytes(row), mutation);
        }
      }
    }
    RowMutation built = mutation.build();
    return new RowMutation(built.row(), built.mutations(), target.typed() != null);
  }

  private static void write(Field.Stored field, @Nullable Bytes value, RowMutation.Builder row) {
    if (field instanceof Field.FamilyMap map) {
      row.deleteFamily(map.family());
      TypedSchema.cellsOf(map, requireNonNullElse(value, Bytes.EMPTY))
          .forEach((qualifier, cell) -> row.set(map.family(), qualifier, cell));
    } else if (value == null) {
      row.deleteColumn(field.family(), ((Field.Column) field).qualifier());
    } else {
      row.set(field.family(), ((Field.Column) field).qualifier(), value);
    }
  }
}
