package dev.ebla.batch.query;

import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The changes between two snapshots as rows: a typed table's fields or any table's {@link
 * CellColumns}, and then {@link #TYPE}.
 */
public final class ChangeColumns {
  /** The name and the values are those that Spark, Delta and Iceberg use. */
  public static final Field TYPE =
      new Field.Column("_change_type", ColumnType.STRING, "", Bytes.EMPTY);

  private static final Bytes INSERT = Bytes.utf8("insert");
  private static final Bytes DELETE = Bytes.utf8("delete");
  private static final Bytes BEFORE_UPDATE = Bytes.utf8("update_preimage");
  private static final Bytes AFTER_UPDATE = Bytes.utf8("update_postimage");

  private final List<Field> compared;
  private final @Nullable TypedSchema typed;
  private final RowBatcher batcher;

  private ChangeColumns(List<Field> compared, @Nullable TypedSchema typed, List<Field> wanted) {
    this.compared = compared;
    this.typed = typed;
    this.batcher = new RowBatcher(wanted);
  }

  /**
   * @param compared the table's fields. A row that was written again with the same values has not
   *     changed.
   */
  public static Reading read(
      ChangeSplit split, Configuration conf, List<Field> compared, List<Field> wanted)
      throws IOException {
    TypedSchema typed = split.after().table().schema().typed();
    ChangeColumns columns = new ChangeColumns(compared, typed, wanted);
    ChangeReader reader =
        new ChangeReader(split, conf, typed == null ? Selection.ALL_VERSIONS : Selection.NEWEST);
    return Reading.of(() -> columns.next(reader), reader);
  }

  private @Nullable Batch next(ChangeReader reader) throws IOException {
    while (!batcher.isFull()) {
      RowChange change = reader.next();
      if (change == null) {
        break;
      }
      if (typed != null) {
        addFields(typed, change.before(), change.after());
      } else {
        addCells(change.before(), change.after(), DELETE);
        addCells(change.after(), change.before(), INSERT);
      }
    }
    return batcher.take();
  }

  private void addFields(TypedSchema schema, @Nullable Row before, @Nullable Row after) {
    List<@Nullable Bytes> was = before == null ? List.of() : schema.encodedValues(before, compared);
    List<@Nullable Bytes> is = after == null ? List.of() : schema.encodedValues(after, compared);
    if (!was.equals(is)) {
      add(was, after == null ? DELETE : BEFORE_UPDATE);
      add(is, before == null ? INSERT : AFTER_UPDATE);
    }
  }

  private void add(List<@Nullable Bytes> values, Bytes type) {
    if (!values.isEmpty()) {
      batcher.add(field -> field.equals(TYPE) ? type : values.get(compared.indexOf(field)));
    }
  }

  /** The cells of one side that the other lacks. */
  private void addCells(@Nullable Row row, @Nullable Row other, Bytes type) {
    if (row == null) {
      return;
    }
    Set<Cell> unchanged = other == null ? Set.of() : new HashSet<>(other.cells());
    for (Cell cell : row.cells()) {
      if (!unchanged.contains(cell)) {
        batcher.add(
            field -> field.equals(TYPE) ? type : CellColumns.valueOf(field, row.key(), cell));
      }
    }
  }
}
