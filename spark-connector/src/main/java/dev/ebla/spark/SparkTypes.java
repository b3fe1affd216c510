package dev.ebla.spark;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Spark's types and Ebla's. Both count dates in days and timestamps in microseconds. */
final class SparkTypes {
  private SparkTypes() {}

  static DataType toSpark(ColumnType type) {
    return switch (type) {
      case BOOLEAN -> DataTypes.BooleanType;
      case BYTE -> DataTypes.ByteType;
      case SHORT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case LONG -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case STRING -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
    };
  }

  static ColumnType toEbla(String column, DataType type) {
    for (ColumnType candidate : ColumnType.values()) {
      if (toSpark(candidate).equals(type)) {
        return candidate;
      }
    }
    List<String> known = List.of(ColumnType.values()).stream().map(t -> toSpark(t).sql()).toList();
    throw new IllegalArgumentException(
        "column '" + column + "' is a " + type.sql() + ", but Ebla's types are " + known);
  }

  static StructType structOf(List<Field> fields) {
    StructType struct = new StructType();
    for (Field field : fields) {
      struct = struct.add(field.name(), toSpark(field.type()), field instanceof Field.Column);
    }
    return struct;
  }

  /** The bits of a fixed-width value; see {@link ColumnType}. */
  static long bitsOf(SpecializedGetters row, int i, ColumnType type) {
    return switch (type) {
      case BOOLEAN -> row.getBoolean(i) ? 1 : 0;
      case BYTE -> row.getByte(i);
      case SHORT -> row.getShort(i);
      case INT, DATE -> row.getInt(i);
      case LONG, TIMESTAMP -> row.getLong(i);
      case FLOAT -> Float.floatToRawIntBits(row.getFloat(i));
      case DOUBLE -> Double.doubleToRawLongBits(row.getDouble(i));
      case STRING, BINARY -> throw new IllegalArgumentException(type + " has no fixed width");
    };
  }
}
