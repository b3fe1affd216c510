package dev.ebla.spark.write;

import dev.ebla.batch.query.CellColumns;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.read.CellsView;
import dev.ebla.spark.read.View;
import dev.ebla.spark.types.SparkTypes;
import dev.ebla.spark.types.ValueEncoder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The fields that a write sets.
 *
 * @param ordinals where each is in Spark's rows
 * @param cells whether they are {@link CellColumns}
 */
record Columns(List<Field> fields, int[] ordinals, boolean cells) implements Serializable {
  /**
   * Those that a query names. Spark fills in the others with null literals, which would erase what
   * they should keep. It labels those with the column's metadata, and a user's own null has none.
   */
  static Columns writtenBy(Dataset<?> rows, View view) {
    List<Field> all = view.fields();
    int[] ordinals =
        IntStream.range(0, all.size())
            .filter(i ->
                !(all.get(i) instanceof Field.Stored
                    && rows.queryExecution().analyzed() instanceof Project project
                    && project.projectList().apply(i) instanceof Alias alias
                    && alias.explicitMetadata().isDefined()
                    && isFiller(alias.child(), all.get(i))))
            .toArray();
    return new Columns(
        Arrays.stream(ordinals).mapToObj(all::get).toList(), ordinals, view instanceof CellsView);
  }

  /** Spark wraps its null in a check of lengths if the type has a CHAR or VARCHAR anywhere. */
  private static boolean isFiller(Expression value, Field field) {
    return (value instanceof Literal
            || CharVarcharUtils.hasCharVarchar(SparkTypes.declared(field.type())))
        && value.references().isEmpty()
        && value.eval(InternalRow.empty()) == null;
  }

  /** By name. Spark does not check a stream's columns against its table's. */
  static Columns in(StructType schema, View view) {
    List<Field> fields = new ArrayList<>();
    for (StructField column : schema.fields()) {
      Field field =
          view.fields().stream()
              .filter(one -> one.name().equalsIgnoreCase(column.name()) && !fields.contains(one))
              .findFirst()
              .orElseThrow(
                  () -> refusal(view, "has no column '%s', or it is written twice", column.name()));
      DataType expected = SparkTypes.toSpark(field.type());
      if (!DataType.equalsIgnoreNullability(expected, column.dataType())) {
        throw refusal(
            view,
            "takes '%s' as " + expected.sql().replace("%", "%%") + "; cast it",
            column.name());
      }
      fields.add(field);
    }
    for (Field field : view.fields()) {
      if (field instanceof Field.KeyPart && !fields.contains(field)) {
        throw refusal(view, "needs '%s' in every write", field.name());
      }
    }
    return new Columns(
        fields, IntStream.range(0, fields.size()).toArray(), view instanceof CellsView);
  }

  /** Whether the rows can be loaded as columns, or only cell by cell. */
  boolean areVectors() {
    return !cells && fields.stream().noneMatch(Field.FamilyMap.class::isInstance);
  }

  List<Field.Column> stored() {
    return fields.stream()
        .filter(Field.Column.class::isInstance)
        .map(Field.Column.class::cast)
        .toList();
  }

  ValueEncoder[] encoders() {
    return fields.stream()
        .map(field -> new ValueEncoder(field.type()))
        .toArray(ValueEncoder[]::new);
  }

  private static IllegalArgumentException refusal(View view, String problem, String column) {
    return new IllegalArgumentException(
        "table '" + view.version().table().name() + "' " + problem.formatted(column));
  }
}
