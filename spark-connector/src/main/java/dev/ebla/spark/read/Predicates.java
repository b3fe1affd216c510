package dev.ebla.spark.read;

import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.Sortable;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.types.SparkTypes;
import dev.ebla.spark.types.ValueEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Spark's predicates as conditions that pass exactly the rows for which they are true. A negation
 * is carried down to the tests, each of which knows what it makes of a null.
 */
public final class Predicates {
  private final List<Field> fields;

  public Predicates(List<Field> fields) {
    this.fields = fields;
  }

  /** Null if only Spark can evaluate it. */
  public @Nullable Condition translate(Predicate predicate) {
    return where(predicate, true);
  }

  /** The field that an expression names, if it is nothing more. */
  @Nullable Field fieldOf(Expression expression) {
    if (expression instanceof NamedReference reference) {
      for (Field field : fields) {
        if (Arrays.equals(reference.fieldNames(), new String[] {field.name()})) {
          return field;
        }
      }
    }
    return null;
  }

  /** The rows for which an expression has this truth value. */
  private @Nullable Condition where(Expression expression, boolean truth) {
    if (!(expression instanceof Predicate predicate)) {
      return null;
    }
    Expression[] sides = predicate.children();
    return switch (predicate.name()) {
      case "ALWAYS_TRUE" -> Condition.of(truth);
      case "ALWAYS_FALSE" -> Condition.of(!truth);
      case "NOT" -> where(sides[0], !truth);
      case "AND", "OR" -> {
        Condition left = where(sides[0], truth);
        Condition right = where(sides[1], truth);
        yield left == null || right == null
            ? null
            : Condition.join(predicate.name().equals("AND") == truth, List.of(left, right));
      }
      default -> {
        Field field = sides.length == 0 ? null : fieldOf(sides[0]);
        yield field == null
            ? null
            : test(field, predicate.name(), List.of(sides).subList(1, sides.length), truth);
      }
    };
  }

  private static @Nullable Condition test(
      Field field, String operator, List<Expression> operands, boolean truth) {
    if (operator.equals("IS_NULL") || operator.equals("IS_NOT_NULL")) {
      boolean isNull = operator.equals("IS_NULL") == truth;
      return Condition.in(field, isNull ? RowSet.NONE : RowSet.ALL, isNull);
    }
    List<Bytes> values = sortable(field.type(), operands);
    if (values == null) {
      return null;
    }
    boolean hasNull = values.size() < operands.size();
    RowSet matching;
    if (operator.equals("IN") && !operands.isEmpty()) {
      matching = new RowSet(values.stream().map(RowRange::row).toList());
    } else {
      matching = operands.size() == 1 && !hasNull ? compare(operator, values.get(0)) : null;
    }
    if (matching == null) {
      return null;
    }
    if (truth) {
      return Condition.in(field, matching, false);
    }
    return hasNull
        ? Condition.of(false)
        : Condition.in(field, Sortable.complement(matching), operator.equals("<=>"));
  }

  private static @Nullable RowSet compare(String operator, Bytes value) {
    return switch (operator) {
      case "=", "<=>" -> RowSet.of(RowRange.row(value));
      case "<>" -> Sortable.complement(RowSet.of(RowRange.row(value)));
      case "<" -> RowSet.of(new RowRange(Bytes.EMPTY, value));
      case "<=" -> RowSet.of(new RowRange(Bytes.EMPTY, value.successor()));
      case ">" -> RowSet.of(RowRange.from(value.successor()));
      case ">=" -> RowSet.of(RowRange.from(value));
      case "STARTS_WITH" -> RowSet.of(RowRange.prefix(value));
      default -> null;
    };
  }

  /**
   * Leaves out nulls. Null unless all are literals of the type, which Ebla orders as Spark does.
   */
  private static @Nullable List<Bytes> sortable(ColumnType type, List<Expression> operands) {
    if (!SparkTypes.isOrdered(type)) {
      return null;
    }
    DataType expected = SparkTypes.toSpark(type);
    ValueEncoder encoder = new ValueEncoder(type);
    List<Bytes> values = new ArrayList<>();
    for (Expression operand : operands) {
      if (!(operand instanceof Literal<?> literal) || !literal.dataType().equals(expected)) {
        return null;
      }
      if (literal.value() != null) {
        InternalRow row = new GenericInternalRow(new Object[] {literal.value()});
        values.add(Sortable.of(type, encoder.cell(row, 0)));
      }
    }
    return values;
  }
}
