package dev.ebla.cli.text;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads the value of a typed field from the command line. */
final class TypedText {
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("['T'HH:mm[:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
          .appendPattern("][XXX]]")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TypedText() {}

  static Object parse(Field field, String text) {
    ColumnType type = field.type();
    try {
      Object value = parse(type, text);
      return type.decode(type.encode(value)); // Fails on a date or time too far off to store.
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException(
          "'%s' does not fit column '%s'; write %s".formatted(text, field.name(), expected(type)),
          e);
    }
  }

  private static Object parse(ColumnType type, String text) {
    return switch (type) {
      case BOOLEAN -> truth(text);
      case BYTE -> Byte.valueOf(text);
      case SHORT -> Short.valueOf(text);
      case INT -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> inRange(Float.valueOf(text), text);
      case DOUBLE -> inRange(Double.valueOf(text), text);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> instant(text);
      case STRING -> string(Escapes.parse(text));
      case BINARY -> Escapes.parse(text);
    };
  }

  private static String expected(ColumnType type) {
    return switch (type) {
      case BOOLEAN -> "true or false";
      case BYTE, SHORT, INT, LONG -> "a whole number of up to " + type.width() * 8 + " bits";
      case FLOAT, DOUBLE -> "a number such as 1.5 or 2e-3";
      case DATE -> "a date such as 2025-01-31";
      case TIMESTAMP -> "a time such as 2025-01-31T12:00:00Z, to the microsecond at most";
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

  private static Instant instant(String text) {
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
