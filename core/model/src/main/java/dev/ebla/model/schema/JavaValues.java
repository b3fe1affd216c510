package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.model.schema.ColumnType.Member;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Java's values, to cells and back. */
final class JavaValues {
  private JavaValues() {}

  static Bytes encode(ColumnType type, Object value) {
    if (!type.javaType().isInstance(value)) {
      throw new IllegalArgumentException(
          "takes a %s, not a %s"
              .formatted(type.javaType().getSimpleName(), value.getClass().getSimpleName()));
    }
    try {
      return type.width() > 0
          ? new ByteWriter(Long.BYTES).writeFixed(toBits(type, value), type.width()).toBytes()
          : toBytes(type, value);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("is a " + type + ", which cannot hold " + value, e);
    }
  }

  static Object decode(ColumnType type, Bytes cell) {
    try {
      if (type.width() == 0) {
        return fromBytes(type, cell);
      }
      ValueCodec.checkLength(cell.size(), type.width());
      return fromBits(type, ByteReader.fixedAt(cell.sharedArray(), 0, type.width()));
    } catch (CorruptDataException | ArithmeticException | DateTimeException e) {
      throw new IllegalArgumentException("the value is not a " + type + ": " + e.getMessage(), e);
    }
  }

  private static long toBits(ColumnType type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case FLOAT -> Float.floatToRawIntBits((Float) value);
      case DOUBLE -> Double.doubleToRawLongBits((Double) value);
      case DECIMAL -> fitted(type, (BigDecimal) value).unscaledValue().longValueExact();
      case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIME -> ((LocalTime) value).toNanoOfDay();
      case TIMESTAMP, TIMESTAMP_NTZ -> micros(instant(value));
      case PERIOD -> months((Period) value);
      case DURATION -> micros(((Duration) value).toSeconds(), ((Duration) value).toNanosPart());
      default -> ((Number) value).longValue();
    };
  }

  private static Object fromBits(ColumnType type, long bits) {
    return switch (type.kind()) {
      case BOOLEAN -> truth(bits);
      case BYTE -> Byte.valueOf((byte) bits);
      case SHORT -> Short.valueOf((short) bits);
      case INT -> Integer.valueOf((int) bits);
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
      case DECIMAL -> fitted(type, BigDecimal.valueOf(bits, type.scale()));
      case DATE -> LocalDate.ofEpochDay(bits);
      case TIME -> LocalTime.ofNanoOfDay(bits);
      case TIMESTAMP, TIMESTAMP_NTZ -> time(type, Instant.EPOCH.plus(bits, ChronoUnit.MICROS));
      case PERIOD -> Period.ofMonths((int) bits).normalized();
      case DURATION -> Duration.of(bits, ChronoUnit.MICROS);
      default -> Long.valueOf(bits);
    };
  }

  private static Bytes toBytes(ColumnType type, Object value) {
    if (value instanceof String text) {
      return Bytes.utf8(text);
    }
    if (value instanceof Bytes bytes) {
      return bytes;
    }
    ByteWriter out = new ByteWriter();
    if (value instanceof BigDecimal number) {
      ValueCodec.writeDecimal(out, fitted(type, number).unscaledValue());
    } else if (type.isNested()) {
      int position = 0;
      for (Object item : itemsOf(type, value)) {
        ColumnType itemType = type.item(position++);
        ValueCodec.writeItem(out, item == null ? null : encode(itemType, item));
      }
    } else {
      ValueCodec.writeNanos(out, instant(value));
    }
    return out.toBytes();
  }

  private static List<?> itemsOf(ColumnType type, Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      return (List<?>) value;
    }
    List<@Nullable Object> items = new ArrayList<>();
    if (type.kind() == Kind.STRUCT) {
      List<String> names = type.members().stream().map(Member::name).toList();
      if (!names.containsAll(map.keySet())) {
        throw new IllegalArgumentException("has the fields " + names + ", not " + map.keySet());
      }
      names.forEach(name -> items.add(map.get(name)));
      return items;
    }
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (entry.getKey() == null) {
        throw new IllegalArgumentException("takes no null as a map's key");
      }
      items.add(entry.getKey());
      items.add(entry.getValue());
    }
    return items;
  }

  private static Object fromBytes(ColumnType type, Bytes cell) {
    byte[] array = cell.sharedArray();
    return switch (type.kind()) {
      case STRING -> cell.toUtf8();
      case BINARY -> cell;
      case DECIMAL ->
          fitted(
              type, new BigDecimal(ValueCodec.readDecimal(array, 0, array.length), type.scale()));
      case ARRAY, MAP, STRUCT -> fromItems(type, ValueCodec.split(cell));
      default -> time(type, ValueCodec.readNanos(array, 0, array.length));
    };
  }

  private static Object fromItems(ColumnType type, List<@Nullable Bytes> cells) {
    List<@Nullable Object> items = new ArrayList<>();
    for (Bytes cell : cells) {
      items.add(cell == null ? null : decode(type.item(items.size()), cell));
    }
    if (type.kind() == Kind.ARRAY) {
      return items;
    }
    boolean struct = type.kind() == Kind.STRUCT;
    if (struct ? items.size() != type.members().size() : items.size() % 2 != 0) {
      throw new CorruptDataException("it has " + items.size() + " items");
    }
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i++) {
      Object key = struct ? type.members().get(i).name() : items.get(i++);
      if (key == null) {
        throw new CorruptDataException("one of its keys is null");
      }
      map.put(key, items.get(i));
    }
    return map;
  }

  private static Boolean truth(long bits) {
    if (bits != 0 && bits != 1) {
      throw new CorruptDataException("it is neither 0 nor 1");
    }
    return bits == 1;
  }

  /** The number at the type's scale. Nothing is rounded away. */
  private static BigDecimal fitted(ColumnType type, BigDecimal number) {
    BigDecimal bare = number.stripTrailingZeros();
    long wholeDigits = bare.signum() == 0 ? 0 : (long) bare.precision() - bare.scale();
    if (wholeDigits > type.precision() - type.scale() || bare.scale() > type.scale()) {
      throw new ArithmeticException("it has too many digits");
    }
    return bare.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  private static Instant instant(Object time) {
    return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
  }

  private static Object time(ColumnType type, Instant instant) {
    return type.javaType() == Instant.class
        ? instant
        : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static long months(Period period) {
    if (!period.equals(period.withDays(0))) {
      throw new ArithmeticException("a period has years and months alone");
    }
    return Math.toIntExact(period.toTotalMonths());
  }

  private static long micros(Instant time) {
    return micros(time.getEpochSecond(), time.getNano());
  }

  private static long micros(long seconds, int nanos) {
    // The lowest values fit only once their fraction is added, so a second is borrowed.
    long borrowed = seconds < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(seconds + borrowed, 1_000_000L), nanos / 1_000 - borrowed * 1_000_000);
  }
}
