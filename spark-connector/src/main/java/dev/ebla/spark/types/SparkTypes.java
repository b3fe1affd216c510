package dev.ebla.spark.types;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.model.schema.ColumnType.Member;
import dev.ebla.model.schema.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Spark's types and Ebla's. Where Spark draws a finer line, as with {@code VARCHAR(9)} or a
 * collation, its own name for the type is kept as the {@link ColumnType#sqlName}.
 */
public final class SparkTypes {
  private static final Map<Kind, DataType> PLAIN =
      Map.ofEntries(
          Map.entry(Kind.BOOLEAN, DataTypes.BooleanType),
          Map.entry(Kind.BYTE, DataTypes.ByteType),
          Map.entry(Kind.SHORT, DataTypes.ShortType),
          Map.entry(Kind.INT, DataTypes.IntegerType),
          Map.entry(Kind.LONG, DataTypes.LongType),
          Map.entry(Kind.FLOAT, DataTypes.FloatType),
          Map.entry(Kind.DOUBLE, DataTypes.DoubleType),
          Map.entry(Kind.DATE, DataTypes.DateType),
          Map.entry(Kind.TIMESTAMP, DataTypes.TimestampType),
          Map.entry(Kind.TIMESTAMP_NTZ, DataTypes.TimestampNTZType),
          Map.entry(Kind.PERIOD, DataTypes.createYearMonthIntervalType()),
          Map.entry(Kind.DURATION, DataTypes.createDayTimeIntervalType()),
          Map.entry(Kind.STRING, DataTypes.StringType),
          Map.entry(Kind.BINARY, DataTypes.BinaryType));

  /**
   * Types with parameters, by how their names start. Older versions of Spark lack their classes.
   */
  private static final Map<String, Kind> REFINED =
      Map.of(
          "time(", Kind.TIME,
          "timestamp_ltz(", Kind.TIMESTAMP_NANOS,
          "timestamp_ntz(", Kind.TIMESTAMP_NTZ_NANOS,
          "geometry(", Kind.BINARY,
          "geography(", Kind.BINARY);

  static final ColumnType VARIANT =
      ColumnType.struct(
              List.of(
                  new Member("value", ColumnType.BINARY),
                  new Member("metadata", ColumnType.BINARY)))
          .withSqlName("variant");

  private SparkTypes() {}

  /** The type as a table declares it. */
  public static DataType declared(ColumnType type) {
    if (!type.sqlName().isEmpty()) {
      return named(type.sqlName());
    }
    return switch (type.kind()) {
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case TIME -> named("time(" + TimeType.MAX_PRECISION() + ")");
      case TIMESTAMP_NANOS -> named("timestamp_ltz(9)");
      case TIMESTAMP_NTZ_NANOS -> named("timestamp_ntz(9)");
      case ARRAY -> DataTypes.createArrayType(declared(type.item(0)));
      case MAP -> DataTypes.createMapType(declared(type.item(0)), declared(type.item(1)));
      case STRUCT ->
          DataTypes.createStructType(
              type.members().stream()
                  .map(m -> DataTypes.createStructField(m.name(), declared(m.type()), true))
                  .toList());
      default -> Objects.requireNonNull(PLAIN.get(type.kind()));
    };
  }

  /** The type as queries see it: {@code CHAR} and {@code VARCHAR} are strings there. */
  public static DataType toSpark(ColumnType type) {
    return CharVarcharUtils.replaceCharVarcharWithString(declared(type));
  }

  public static ColumnType toEbla(String column, DataType type) {
    for (Map.Entry<Kind, DataType> plain : PLAIN.entrySet()) {
      if (plain.getValue().equals(type)) {
        return ColumnType.of(plain.getKey());
      }
    }
    if (type instanceof DecimalType decimal) {
      return ColumnType.decimal(decimal.precision(), decimal.scale());
    }
    if (type instanceof ArrayType array) {
      return ColumnType.array(toEbla(column, array.elementType()));
    }
    if (type instanceof MapType map) {
      return ColumnType.map(toEbla(column, map.keyType()), toEbla(column, map.valueType()));
    }
    if (type instanceof StructType struct) {
      return ColumnType.struct(
          Arrays.stream(struct.fields())
              .map(field -> new Member(field.name(), toEbla(column, field.dataType())))
              .toList());
    }
    if (type instanceof UserDefinedType<?> custom) {
      return toEbla(column, custom.sqlType());
    }
    return type.equals(DataTypes.VariantType)
        ? VARIANT
        : ColumnType.of(refinedKind(column, type)).withSqlName(type.typeName());
  }

  /** Whether Spark compares the type's values as Ebla sorts them. */
  public static boolean isOrdered(ColumnType type) {
    return switch (type.kind()) {
      case STRING -> ((StringType) toSpark(type)).isUTF8BinaryCollation();
      case BINARY -> type.sqlName().isEmpty();
      default -> !type.isNested();
    };
  }

  public static StructType structOf(List<? extends Field> fields) {
    return DataTypes.createStructType(
        fields.stream()
            .map(f -> DataTypes.createStructField(f.name(), toSpark(f.type()), isNullable(f)))
            .toList());
  }

  public static NamedReference referenceTo(Field field) {
    return Expressions.column("`" + field.name().replace("`", "``") + "`");
  }

  public static boolean isNullable(Field field) {
    return field instanceof Field.Stored;
  }

  private static DataType named(String name) {
    return DataType.fromDDL(name);
  }

  private static Kind refinedKind(String column, DataType type) {
    if (type instanceof StringType) {
      return Kind.STRING;
    }
    if (type instanceof YearMonthIntervalType) {
      return Kind.PERIOD;
    }
    if (type instanceof DayTimeIntervalType) {
      return Kind.DURATION;
    }
    Kind kind = REFINED.get(type.typeName().substring(0, type.typeName().indexOf('(') + 1));
    if (kind == null) {
      throw new IllegalArgumentException(
          "column '%s' has the type %s, which a table cannot hold; cast it"
              .formatted(column, type.sql()));
    }
    return kind;
  }
}
