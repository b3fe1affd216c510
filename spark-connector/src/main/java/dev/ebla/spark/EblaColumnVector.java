package dev.ebla.spark;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One column of a batch. Strings point into the file's dictionary or the stripe's own bytes. */
final class EblaColumnVector extends ColumnVector {
  private final long[] numbers;
  private final Strings strings;
  private final boolean coded;
  private final boolean @Nullable [] nulls;
  private final int offset;
  private final int rows;

  EblaColumnVector(ColumnType type, Batch.Column column, int rows) {
    super(SparkTypes.toSpark(type));
    Values values = column.values();
    this.numbers = values.numbers();
    this.strings = values.strings();
    this.coded = values.coded();
    this.nulls = values.nulls();
    this.offset = column.offset();
    this.rows = rows;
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
  public Decimal getDecimal(int row, int precision, int scale) {
    throw wrongType();
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw wrongType();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw wrongType();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw wrongType();
  }

  @Override
  public void close() {}

  private UnsupportedOperationException wrongType() {
    return new UnsupportedOperationException("this column is a " + dataType().sql());
  }
}
