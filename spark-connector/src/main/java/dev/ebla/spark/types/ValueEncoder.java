package dev.ebla.spark.types;

import dev.ebla.batch.load.RowBuffer;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.TimestampNanosVal;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;

/** Reads Spark's values of one type in their stored form. One thread uses it at a time. */
public final class ValueEncoder {
  private final ColumnType type;
  private final ColumnType.Kind kind;
  private final int width;
  private final boolean spatial;
  private final ValueEncoder[] members;
  private final ByteWriter scratch = new ByteWriter(0);
  private byte[] array = scratch.array();
  private int offset;

  public ValueEncoder(ColumnType type) {
    this.type = type;
    this.kind = type.kind();
    this.width = type.width();
    this.spatial = kind == ColumnType.Kind.BINARY && !type.sqlName().isEmpty();
    this.members =
        type.members().stream().map(m -> new ValueEncoder(m.type())).toArray(ValueEncoder[]::new);
  }

  /** Sets a field of the buffer's current row. */
  public void copy(SpecializedGetters row, int i, RowBuffer buffer, int field) {
    if (row.isNullAt(i)) {
      buffer.setNull(field);
    } else if (width > 0) {
      buffer.setBits(field, bits(row, i));
    } else {
      int length = locate(row, i);
      buffer.setBytes(field, array, offset, length);
    }
  }

  /** A value that is not null, as a cell holds it. */
  public Bytes cell(SpecializedGetters row, int i) {
    if (width > 0) {
      return new ByteWriter(Long.BYTES).writeFixed(bits(row, i), width).toBytes();
    }
    int length = locate(row, i);
    return Bytes.copyOf(array, offset, length);
  }

  private long bits(SpecializedGetters row, int i) {
    return switch (kind) {
      case BOOLEAN -> row.getBoolean(i) ? 1 : 0;
      case BYTE -> row.getByte(i);
      case SHORT -> row.getShort(i);
      case INT, DATE, PERIOD -> row.getInt(i);
      case FLOAT -> Float.floatToRawIntBits(row.getFloat(i));
      case DOUBLE -> Double.doubleToRawLongBits(row.getDouble(i));
      case DECIMAL -> decimal(row, i).toUnscaledLong();
      default -> row.getLong(i);
    };
  }

  /** Points {@link #array} and {@link #offset} at a byte string, and returns its length. */
  private int locate(SpecializedGetters row, int i) {
    offset = 0;
    if (kind == ColumnType.Kind.STRING) {
      UTF8String text = row.getUTF8String(i);
      if (text.getBaseObject() instanceof byte[] base) {
        array = base;
        offset = (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
      } else {
        array = text.getBytes();
      }
      return text.numBytes();
    }
    if (kind == ColumnType.Kind.BINARY) {
      array = spatial ? row.getBinaryView(i).getBytes() : row.getBinary(i);
      return array.length;
    }
    scratch.truncate(0);
    compose(row, i);
    array = scratch.array();
    return scratch.size();
  }

  private void compose(SpecializedGetters row, int i) {
    switch (kind) {
      case DECIMAL ->
          ValueCodec.writeDecimal(scratch, decimal(row, i).toJavaBigDecimal().unscaledValue());
      case TIMESTAMP_NANOS -> writeNanos(row.getTimestampLTZNanos(i));
      case TIMESTAMP_NTZ_NANOS -> writeNanos(row.getTimestampNTZNanos(i));
      case ARRAY -> {
        ArrayData elements = row.getArray(i);
        for (int at = 0; at < elements.numElements(); at++) {
          members[0].writeItem(elements, at, scratch);
        }
      }
      case MAP -> {
        MapData map = row.getMap(i);
        for (int at = 0; at < map.numElements(); at++) {
          members[0].writeItem(map.keyArray(), at, scratch);
          members[1].writeItem(map.valueArray(), at, scratch);
        }
      }
      default -> {
        InternalRow struct = struct(row, i);
        for (int at = 0; at < members.length; at++) {
          members[at].writeItem(struct, at, scratch);
        }
      }
    }
  }

  private InternalRow struct(SpecializedGetters row, int i) {
    if (!type.equals(SparkTypes.VARIANT)) {
      return row.getStruct(i, members.length);
    }
    VariantVal variant = row.getVariant(i);
    return new GenericInternalRow(new Object[] {variant.getValue(), variant.getMetadata()});
  }

  private void writeItem(SpecializedGetters row, int i, ByteWriter out) {
    if (row.isNullAt(i)) {
      ValueCodec.startItem(out, ValueCodec.NULL);
    } else if (width > 0) {
      ValueCodec.startItem(out, width).writeFixed(bits(row, i), width);
    } else {
      int length = locate(row, i);
      ValueCodec.startItem(out, length).writeRaw(array, offset, length);
    }
  }

  private void writeNanos(TimestampNanosVal time) {
    ValueCodec.writeNanos(
        scratch,
        Instant.EPOCH.plus(time.epochMicros, ChronoUnit.MICROS).plusNanos(time.nanosWithinMicro));
  }

  /** A row that is not in Spark's binary form may hold the number at another scale. */
  private Decimal decimal(SpecializedGetters row, int i) {
    Decimal number = row.getDecimal(i, type.precision(), type.scale());
    return number.scale() == type.scale()
        ? number
        : Decimal.apply(number.toJavaBigDecimal(), type.precision(), type.scale());
  }
}
