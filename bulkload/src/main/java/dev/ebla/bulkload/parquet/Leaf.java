package dev.ebla.bulkload.parquet;

import static java.util.Objects.requireNonNull;

import dev.ebla.bulkload.value.Cells;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * How one of Parquet's primitive types becomes a cell. Its methods throw {@link
 * ArithmeticException} for a value that does not fit.
 */
record Leaf(ColumnType type, Form form, TimeUnit unit) {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  enum Form {
    /** The bits or bytes are those of the cell. */
    SAME,
    UNSIGNED,
    DECIMAL,
    TIME,
    INT96,
    UUID
  }

  private Leaf(ColumnType type, Form form) {
    this(type, form, TimeUnit.NANOSECONDS);
  }

  /**
   * @param wanted the column's type in the table, if it is known
   */
  static Leaf of(PrimitiveType primitive, @Nullable ColumnType wanted) {
    LogicalTypeAnnotation logical = primitive.getLogicalTypeAnnotation();
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return new Leaf(ColumnType.decimal(decimal.getPrecision(), decimal.getScale()), Form.DECIMAL);
    }
    if (logical instanceof IntLogicalTypeAnnotation integer) {
      return integer(integer);
    }
    if (logical instanceof TimeLogicalTypeAnnotation time) {
      return new Leaf(ColumnType.TIME, Form.TIME, unitOf(time.getUnit()));
    }
    if (logical instanceof TimestampLogicalTypeAnnotation time) {
      TimeUnit unit = unitOf(time.getUnit());
      Form form = unit == TimeUnit.MICROSECONDS ? Form.SAME : Form.TIME;
      return new Leaf(Cells.timestamp(time.isAdjustedToUTC(), unit), form, unit);
    }
    if (primitive.getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
      // It does not say whether it is an instant, nor whether its nanoseconds are used.
      boolean fits = wanted != null && wanted.kind().name().startsWith("TIMESTAMP");
      return new Leaf(fits ? requireNonNull(wanted) : ColumnType.TIMESTAMP, Form.INT96);
    }
    if (LogicalTypeAnnotation.uuidType().equals(logical)) {
      return new Leaf(ColumnType.STRING, Form.UUID);
    }
    return new Leaf(plainType(primitive.getPrimitiveTypeName(), logical), Form.SAME);
  }

  private static ColumnType plainType(
      PrimitiveTypeName name, @Nullable LogicalTypeAnnotation logical) {
    boolean text =
        LogicalTypeAnnotation.stringType().equals(logical)
            || LogicalTypeAnnotation.enumType().equals(logical)
            || LogicalTypeAnnotation.jsonType().equals(logical);
    return switch (name) {
      case BOOLEAN -> ColumnType.BOOLEAN;
      case INT32 ->
          LogicalTypeAnnotation.dateType().equals(logical) ? ColumnType.DATE : ColumnType.INT;
      case INT64 -> ColumnType.LONG;
      case FLOAT -> ColumnType.FLOAT;
      case DOUBLE -> ColumnType.DOUBLE;
      default -> text ? ColumnType.STRING : ColumnType.BINARY;
    };
  }

  /** An unsigned integer takes the next larger type. */
  private static Leaf integer(IntLogicalTypeAnnotation integer) {
    ColumnType type =
        switch (integer.getBitWidth() * (integer.isSigned() ? 1 : 2)) {
          case Byte.SIZE -> ColumnType.BYTE;
          case Short.SIZE -> ColumnType.SHORT;
          case Integer.SIZE -> ColumnType.INT;
          case Long.SIZE -> ColumnType.LONG;
          default -> ColumnType.decimal(20, 0);
        };
    return new Leaf(type, integer.isSigned() ? Form.SAME : Form.UNSIGNED);
  }

  private static TimeUnit unitOf(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> TimeUnit.MILLISECONDS;
      case MICROS -> TimeUnit.MICROSECONDS;
      case NANOS -> TimeUnit.NANOSECONDS;
    };
  }

  /** Takes an integer, or the bits of a boolean or floating-point number. */
  void write(long value, ByteWriter out) {
    if (form == Form.DECIMAL) {
      Cells.writeDecimal(out, type, value);
    } else if (form == Form.TIME) {
      Cells.writeTime(out, type, value, unit);
    } else if (form == Form.UNSIGNED && type.width() == 0) {
      Cells.writeDecimal(out, type, new BigInteger(Long.toUnsignedString(value)));
    } else {
      out.writeFixed(
          form == Form.UNSIGNED ? Integer.toUnsignedLong((int) value) : value, type.width());
    }
  }

  void write(Binary value, ByteWriter out) {
    switch (form) {
      case Form.DECIMAL ->
          Cells.writeDecimal(
              out,
              type,
              value.length() == 0 ? BigInteger.ZERO : new BigInteger(value.getBytesUnsafe()));
      case Form.INT96 -> {
        ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanoOfDay = bytes.getLong();
        long second = TimeUnit.DAYS.toSeconds(bytes.getInt() - JULIAN_DAY_OF_1970);
        Cells.writeTimestamp(out, type, second, nanoOfDay);
      }
      case Form.UUID -> Cells.writeUuid(out, value.toByteBuffer());
      default -> {
        int start = out.extend(value.length());
        value.toByteBuffer().get(out.array(), start, value.length());
      }
    }
  }
}
