package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/**
 * The type of a key part or a named column. A fixed-width value is stored as the big-endian bytes
 * of its <em>bits</em>: the integer itself, a float's IEEE 754 form, days or microseconds since
 * 1970.
 */
public enum ColumnType {
  BOOLEAN(1, Boolean.class),
  BYTE(1, Byte.class),
  SHORT(2, Short.class),
  INT(4, Integer.class),
  LONG(8, Long.class),
  FLOAT(4, Float.class),
  DOUBLE(8, Double.class),
  DATE(4, LocalDate.class),
  TIMESTAMP(8, Instant.class),
  STRING(0, String.class),
  BINARY(0, Bytes.class);

  private final int width;
  private final Class<?> javaType;

  ColumnType(int width, Class<?> javaType) {
    this.width = width;
    this.javaType = javaType;
  }

  /** The bytes that a value takes, or 0 if that varies. */
  public int width() {
    return width;
  }

  public boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  /** The class of this type's values in Java. */
  public Class<?> javaType() {
    return javaType;
  }

  /** A value as a cell holds it. */
  public Bytes encode(Object value) {
    if (width > 0) {
      return new ByteWriter(Long.BYTES).writeFixed(toBits(value), width).toBytes();
    }
    return this == STRING ? Bytes.utf8((String) value) : (Bytes) value;
  }

  public Object decode(Bytes cell) {
    if (width == 0) {
      return this == STRING ? cell.toUtf8() : cell;
    }
    if (cell.size() != width) {
      throw new IllegalArgumentException(
          "a " + this + " takes " + width + " bytes, not " + cell.size());
    }
    return fromBits(ByteReader.fixedAt(cell.sharedArray(), 0, width));
  }

  /** The bits of a fixed-width value, sign-extended. */
  public long toBits(Object value) {
    return switch (this) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case BYTE, SHORT, INT, LONG -> ((Number) value).longValue();
      case FLOAT -> Float.floatToRawIntBits((Float) value);
      case DOUBLE -> Double.doubleToRawLongBits((Double) value);
      case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIMESTAMP -> micros((Instant) value);
      case STRING, BINARY -> throw new IllegalStateException(this + " has no fixed width");
    };
  }

  public Object fromBits(long bits) {
    return switch (this) {
      case BOOLEAN -> Boolean.valueOf(bits != 0);
      case BYTE -> Byte.valueOf((byte) bits);
      case SHORT -> Short.valueOf((short) bits);
      case INT -> Integer.valueOf((int) bits);
      case LONG -> Long.valueOf(bits);
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
      case DATE -> LocalDate.ofEpochDay(bits);
      case TIMESTAMP -> Instant.EPOCH.plus(bits, ChronoUnit.MICROS);
      case STRING, BINARY -> throw new IllegalStateException(this + " has no fixed width");
    };
  }

  /**
   * Maps bits to an integer that sorts as the value does in SQL, where -0.0 equals 0.0 and NaN is
   * one value above all others.
   */
  public long toKeyBits(long bits) {
    return flipNegativeFloats(
        switch (this) {
          case FLOAT -> Float.floatToIntBits(Float.intBitsToFloat((int) bits) + 0.0f);
          case DOUBLE -> Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
          default -> bits;
        });
  }

  public long fromKeyBits(long keyBits) {
    return flipNegativeFloats(keyBits);
  }

  private long flipNegativeFloats(long bits) {
    return switch (this) {
      case FLOAT -> bits ^ ((bits >> 63) & Integer.MAX_VALUE);
      case DOUBLE -> bits ^ ((bits >> 63) & Long.MAX_VALUE);
      default -> bits;
    };
  }

  private static long micros(Instant instant) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000L), instant.getNano() / 1_000);
  }
}
