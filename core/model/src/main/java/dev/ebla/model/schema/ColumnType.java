package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.List;
import java.util.Map;

/**
 * The type of a key part or a named column. A fixed-width value is stored as the big-endian bytes
 * of its <em>bits</em>; the others are byte strings. docs/formats.md has each form. {@code
 * toString} gives the syntax that {@link #parse} reads.
 *
 * @param precision a decimal's digits; otherwise 0
 * @param scale a decimal's digits after the point; otherwise 0
 * @param members an array's element, a map's key and value, or a struct's fields
 * @param sqlName what SQL engines show in place of the kind, such as {@code VARCHAR(9)}; or empty
 */
public record ColumnType(Kind kind, int precision, int scale, List<Member> members, String sqlName)
    implements Serializable {
  /** The most digits of a decimal that has a fixed width. */
  public static final int LONG_DIGITS = 18;

  private static final int MAX_DIGITS = 38;

  public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
  public static final ColumnType BYTE = of(Kind.BYTE);
  public static final ColumnType SHORT = of(Kind.SHORT);
  public static final ColumnType INT = of(Kind.INT);
  public static final ColumnType LONG = of(Kind.LONG);
  public static final ColumnType FLOAT = of(Kind.FLOAT);
  public static final ColumnType DOUBLE = of(Kind.DOUBLE);
  public static final ColumnType DATE = of(Kind.DATE);
  public static final ColumnType TIME = of(Kind.TIME);
  public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP);
  public static final ColumnType TIMESTAMP_NTZ = of(Kind.TIMESTAMP_NTZ);
  public static final ColumnType TIMESTAMP_NANOS = of(Kind.TIMESTAMP_NANOS);
  public static final ColumnType TIMESTAMP_NTZ_NANOS = of(Kind.TIMESTAMP_NTZ_NANOS);
  public static final ColumnType PERIOD = of(Kind.PERIOD);
  public static final ColumnType DURATION = of(Kind.DURATION);
  public static final ColumnType STRING = of(Kind.STRING);
  public static final ColumnType BINARY = of(Kind.BINARY);

  /** A type without its parameters. */
  public enum Kind {
    BOOLEAN(1, Boolean.class),
    BYTE(1, Byte.class),
    SHORT(2, Short.class),
    INT(4, Integer.class),
    LONG(8, Long.class),
    FLOAT(4, Float.class),
    DOUBLE(8, Double.class),
    DECIMAL(8, BigDecimal.class),
    DATE(4, LocalDate.class),
    TIME(8, LocalTime.class),
    TIMESTAMP(8, Instant.class),
    TIMESTAMP_NTZ(8, LocalDateTime.class),
    TIMESTAMP_NANOS(0, Instant.class),
    TIMESTAMP_NTZ_NANOS(0, LocalDateTime.class),
    /** Years and months. */
    PERIOD(4, Period.class),
    DURATION(8, Duration.class),
    STRING(0, String.class),
    BINARY(0, Bytes.class),
    ARRAY(0, List.class),
    MAP(0, Map.class),
    /** In Java, a map from its fields' names. */
    STRUCT(0, Map.class);

    private final int width;
    private final Class<?> javaType;

    Kind(int width, Class<?> javaType) {
      this.width = width;
      this.javaType = javaType;
    }
  }

  /** A part of a nested type. Only a struct's have names. */
  public record Member(String name, ColumnType type) implements Serializable {}

  public ColumnType {
    members = List.copyOf(members);
    boolean digitsFit =
        precision >= 1 && precision <= MAX_DIGITS && scale >= 0 && scale <= precision;
    if (kind == Kind.DECIMAL ? !digitsFit : precision != 0 || scale != 0) {
      throw new IllegalArgumentException(
          "a DECIMAL has 1 to 38 digits, of which some follow the point, and other types have none; not %s(%d,%d)"
              .formatted(kind, precision, scale));
    }
    long wanted =
        switch (kind) {
          case ARRAY -> 1;
          case MAP -> 2;
          case STRUCT -> Math.max(1, members.stream().map(Member::name).distinct().count());
          default -> 0;
        };
    if (members.size() != wanted) {
      throw new IllegalArgumentException(
          kind == Kind.STRUCT
              ? "a STRUCT needs one or more fields, with different names"
              : "%s takes %d types, not %d".formatted(kind, wanted, members.size()));
    }
  }

  /** A type that has no parameters. */
  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0, List.of(), "");
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, precision, scale, List.of(), "");
  }

  public static ColumnType array(ColumnType element) {
    return new ColumnType(Kind.ARRAY, 0, 0, List.of(new Member("", element)), "");
  }

  public static ColumnType map(ColumnType key, ColumnType value) {
    return new ColumnType(Kind.MAP, 0, 0, List.of(new Member("", key), new Member("", value)), "");
  }

  public static ColumnType struct(List<Member> fields) {
    return new ColumnType(Kind.STRUCT, 0, 0, fields, "");
  }

  /**
   * Reads, in any case, a kind's name, {@code DECIMAL(9,2)}, {@code ARRAY<INT>}, {@code
   * MAP<STRING,LONG>} or {@code STRUCT<a:INT,b:DATE>}.
   */
  public static ColumnType parse(String text) {
    return TypeSyntax.parse(text);
  }

  public ColumnType withSqlName(String name) {
    return new ColumnType(kind, precision, scale, members, name);
  }

  /** The bytes that a value takes, or 0 if it is stored as a byte string. */
  public int width() {
    return precision > LONG_DIGITS ? 0 : kind.width;
  }

  public boolean isFloatingPoint() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  /** Whether it is an array, a map or a struct. All other types sort, and can be key parts. */
  public boolean isNested() {
    return !members.isEmpty();
  }

  /** The type of a nested value's item at this position. A map's keys and values alternate. */
  public ColumnType item(int position) {
    return members.get(position % members.size()).type();
  }

  /** The plainest type whose values are stored and sorted as these are. */
  public ColumnType stored() {
    return switch (width()) {
      case 0 -> BINARY;
      case 1 -> BYTE;
      case 2 -> SHORT;
      case 4 -> isFloatingPoint() ? FLOAT : INT;
      default -> isFloatingPoint() ? DOUBLE : LONG;
    };
  }

  /** The class of this type's values in Java. */
  public Class<?> javaType() {
    return kind.javaType;
  }

  /** A value as a cell holds it. Throws {@link IllegalArgumentException} if it does not fit. */
  public Bytes encode(Object value) {
    return JavaValues.encode(this, value);
  }

  /** Throws {@link IllegalArgumentException} if the cell is not of this type. */
  public Object decode(Bytes cell) {
    return JavaValues.decode(this, cell);
  }

  /**
   * Maps bits to an integer that sorts as the value does in SQL, where -0.0 equals 0.0 and NaN is
   * one value above all others.
   */
  public long toKeyBits(long bits) {
    return flipNegativeFloats(
        switch (kind) {
          case FLOAT -> Float.floatToIntBits(Float.intBitsToFloat((int) bits) + 0.0f);
          case DOUBLE -> Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
          default -> bits;
        });
  }

  public long fromKeyBits(long keyBits) {
    return flipNegativeFloats(keyBits);
  }

  private long flipNegativeFloats(long bits) {
    return switch (kind) {
      case FLOAT -> bits ^ ((bits >> 63) & Integer.MAX_VALUE);
      case DOUBLE -> bits ^ ((bits >> 63) & Long.MAX_VALUE);
      default -> bits;
    };
  }

  @Override
  public String toString() {
    return TypeSyntax.format(this);
  }
}
