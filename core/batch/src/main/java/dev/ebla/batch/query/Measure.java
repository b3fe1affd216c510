package dev.ebla.batch.query;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One of SQL's aggregates.
 *
 * @param field null to count rows
 */
public record Measure(Kind kind, @Nullable Field field) implements Serializable {
  public enum Kind {
    COUNT,
    SUM,
    MIN,
    MAX
  }

  /** Whether {@link Kind#SUM} takes this type. */
  public static boolean canSum(ColumnType type) {
    return switch (type.kind()) {
      case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> true;
      case DECIMAL -> type.width() > 0;
      default -> false;
    };
  }

  /** Of a partial result. A sum of decimals keeps their type, because Spark casts it to that. */
  public ColumnType type() {
    if (field == null || kind == Kind.COUNT) {
      return ColumnType.LONG;
    }
    if (kind != Kind.SUM || field.type().kind() == ColumnType.Kind.DECIMAL) {
      return field.type();
    }
    return field.type().isFloatingPoint() ? ColumnType.DOUBLE : ColumnType.LONG;
  }

  @Override
  public String toString() {
    return kind + "(" + (field == null ? "*" : field.name()) + ")";
  }
}
