package dev.ebla.spark.types;

import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.Items;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One column of a batch. Strings point into the file's dictionary or the stripe's own bytes. */
public final class EblaColumnVector extends ColumnVector {
  private final ColumnType storedType;
  private final Batch.Column column;
  private final long[] numbers;
  private final Strings strings;
  private final boolean coded;
  private final boolean @Nullable [] nulls;
  private final int offset;
  private final int rows;
  private @Nullable Nested nested;

  private record Nested(int[] starts, ColumnVector[] children) {}

  private EblaColumnVector(ColumnType storedType, DataType type, Batch.Column column, int rows) {
    super(type);
    Values values = column.values();
    this.storedType = storedType;
    this.column = column;
    this.numbers = values.numbers();
    this.strings = values.strings();
    this.coded = values.coded();
    this.nulls = values.nulls();
    this.offset = column.offset();
    this.rows = rows;
  }

  /**
   * @param schema the same types, as Spark has them
   */
  public static ColumnarBatch wrap(Batch batch, List<ColumnType> types, StructType schema) {
    ColumnVector[] vectors = new ColumnVector[types.size()];
    Arrays.setAll(
        vectors,
        i ->
            new EblaColumnVector(
                types.get(i), schema.apply(i).dataType(), batch.columns().get(i), batch.rows()));
    return new ColumnarBatch(vectors, batch.rows());
  }

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return nulls == null ? 0 : (int) IntStream.range(0, rows).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return nulls != null && nulls[offset + row];
  }

  @Override
  public boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public long getLong(int row) {
    return numbers[offset + row];
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat(getInt(row));
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int at = stringIndex(row);
    return UTF8String.fromBytes(strings.data(), strings.offset(at), strings.length(at));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : strings.get(stringIndex(row)).sharedArray();
  }

  private int stringIndex(int row) {
    return coded ? getInt(row) : offset + row;
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    if (precision <= ColumnType.LONG_DIGITS) {
      return Decimal.createUnsafe(getLong(row), precision, scale);
    }
    int at = stringIndex(row);
    BigInteger unscaled =
        ValueCodec.readDecimal(strings.data(), strings.offset(at), strings.length(at));
    return Decimal.apply(new BigDecimal(unscaled, scale), precision, scale);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    int[] starts = nested().starts();
    return isNullAt(row)
        ? null
        : new ColumnarArray(getChild(0), starts[row], starts[row + 1] - starts[row]);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    int[] starts = nested().starts();
    return isNullAt(row)
        ? null
        : new ColumnarMap(getChild(0), getChild(1), starts[row], starts[row + 1] - starts[row]);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return nested().children()[ordinal];
  }

  @Override
  public void close() {}

  private Nested nested() {
    if (nested == null) {
      nested = storedType.isNested() ? members() : microsAndNanos();
    }
    return nested;
  }

  private Nested members() {
    Items items = Items.of(storedType, column, rows);
    ColumnVector[] children = new ColumnVector[items.members().size()];
    Arrays.setAll(
        children,
        i -> child(storedType.item(i), memberType(i), items.members().get(i), items.count()));
    return new Nested(items.starts(), children);
  }

  private DataType memberType(int i) {
    if (type instanceof ArrayType array) {
      return array.elementType();
    }
    if (type instanceof MapType map) {
      return i == 0 ? map.keyType() : map.valueType();
    }
    return type instanceof StructType struct ? struct.apply(i).dataType() : DataTypes.BinaryType;
  }

  /** Spark reads a time with nanoseconds as two children. */
  private Nested microsAndNanos() {
    long[] micros = new long[rows];
    long[] nanos = new long[rows];
    for (int row = 0; row < rows; row++) {
      if (!isNullAt(row)) {
        int at = stringIndex(row);
        Instant time = ValueCodec.readNanos(strings.data(), strings.offset(at), strings.length(at));
        micros[row] = ColumnType.TIMESTAMP.encode(time).toLong();
        nanos[row] = time.get(ChronoField.NANO_OF_SECOND) % 1_000;
      }
    }
    ColumnVector[] children = {
      child(ColumnType.LONG, DataTypes.LongType, Values.ofNumbers(Long.BYTES, micros), rows),
      child(ColumnType.SHORT, DataTypes.ShortType, Values.ofNumbers(Short.BYTES, nanos), rows)
    };
    return new Nested(new int[0], children);
  }

  private static ColumnVector child(ColumnType stored, DataType type, Values values, int rows) {
    return new EblaColumnVector(stored, type, new Batch.Column(values, 0), rows);
  }
}
