package dev.ebla.cli.text;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the value of a typed field from the command line. */
final class TypedText {
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("['T'HH:mm[:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern("][XXX]]")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final int DATE_LENGTH = "2025-01-31".length();
  private static final Gson JSON = new GsonBuilder().setStrictness(Strictness.STRICT).create();

  private TypedText() {}

  static Object parse(Field field, String text) {
    ColumnType type = field.type();
    try {
      Object value = parse(type, text);
      Object stored = type.decode(type.encode(value)); // Fails on what is too large to store.
      require(stored.equals(value) || value instanceof BigDecimal || type.isNested());
      return stored;
    } catch (IllegalArgumentException | DateTimeException | JsonParseException e) {
      throw new IllegalArgumentException(
          "'%s' does not fit column '%s'; write %s".formatted(text, field.name(), expected(type)),
          e);
    }
  }

  private static Object parse(ColumnType type, String text) {
    return switch (type.kind()) {
      case BOOLEAN -> truth(text);
      case BYTE -> Byte.valueOf(text);
      case SHORT -> Short.valueOf(text);
      case INT -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> inRange(Float.valueOf(text), text);
      case DOUBLE -> inRange(Double.valueOf(text), text);
      case DATE -> LocalDate.parse(text);
      case DECIMAL -> new BigDecimal(text);
      case TIME -> LocalTime.parse(text);
      case TIMESTAMP, TIMESTAMP_NANOS -> instant(text);
      case TIMESTAMP_NTZ, TIMESTAMP_NTZ_NANOS ->
          text.length() > DATE_LENGTH
              ? LocalDateTime.parse(text.replace(' ', 'T'))
              : LocalDate.parse(text).atStartOfDay();
      case PERIOD -> Period.parse(text).normalized();
      case DURATION -> Duration.parse(text);
      case ARRAY, MAP, STRUCT -> nested(type, JSON.fromJson(text, JsonElement.class));
      case STRING -> string(Escapes.parse(text));
      case BINARY -> Escapes.parse(text);
    };
  }

  private static Object nested(ColumnType type, @Nullable JsonElement json) {
    if (type.kind() == ColumnType.Kind.ARRAY && json instanceof JsonArray array) {
      List<@Nullable Object> elements = new ArrayList<>();
      array.forEach(element -> elements.add(item(type.item(0), element)));
      return elements;
    }
    if (type.kind() == ColumnType.Kind.ARRAY || !(json instanceof JsonObject object)) {
      throw new IllegalArgumentException("not of the column's type");
    }
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (Map.Entry<String, JsonElement> entry : object.entrySet()) {
      if (type.kind() == ColumnType.Kind.MAP) {
        entries.put(parse(type.item(0), entry.getKey()), item(type.item(1), entry.getValue()));
      } else {
        int position =
            type.members().stream().map(ColumnType.Member::name).toList().indexOf(entry.getKey());
        require(position >= 0);
        entries.put(entry.getKey(), item(type.item(position), entry.getValue()));
      }
    }
    return entries;
  }

  private static @Nullable Object item(ColumnType type, JsonElement json) {
    if (json.isJsonNull()) {
      return null;
    }
    require(type.isNested() != json.isJsonPrimitive());
    if (type.isNested()) {
      return nested(type, json);
    }
    return type.javaType() == String.class ? json.getAsString() : parse(type, json.getAsString());
  }

  private static String expected(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "true or false";
      case BYTE, SHORT, INT, LONG -> "a whole number of up to " + type.width() * 8 + " bits";
      case FLOAT, DOUBLE -> "a number such as 1.5 or 2e-3";
      case DATE -> "a date such as 2025-01-31";
      case TIMESTAMP -> "a time such as 2025-01-31T12:00:00Z, to the microsecond at most";
      case TIMESTAMP_NANOS -> "a time such as 2025-01-31T12:00:00Z";
      case TIMESTAMP_NTZ, TIMESTAMP_NTZ_NANOS -> "a time with no zone, such as 2025-01-31T12:00:00";
      case TIME -> "a time of day such as 12:00:00";
      case DECIMAL -> "a number that fits " + type + " without rounding";
      case PERIOD -> "years and months such as P1Y6M";
      case DURATION -> "a duration such as P2DT1H30M, to the microsecond at most";
      case ARRAY, MAP, STRUCT -> "JSON of the form " + type;
      case STRING, BINARY -> "UTF-8 text";
    };
  }

  private static Boolean truth(String text) {
    require(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    return Boolean.valueOf(text);
  }

  private static Number inRange(Number number, String text) {
    require(!Double.isInfinite(number.doubleValue()) || text.endsWith("Infinity"));
    return number;
  }

  static Instant instant(String text) {
    return OffsetDateTime.parse(text.replace(' ', 'T'), TIMESTAMP).toInstant();
  }

  private static String string(Bytes bytes) {
    String text = bytes.toUtf8();
    require(Bytes.utf8(text).equals(bytes));
    return text;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("not of the column's type");
    }
  }
}
