package dev.ebla.bulkload.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads text as values of one type, in the form in which a cell holds them. Nothing is rounded
 * away, except to the nearest float or double. One thread uses it at a time.
 */
public final class TextParser {
  /** What a decoder puts for bytes that it cannot read: half a character, as no text has. */
  public static final char UNDECODABLE = '\uDC00';

  private static final Pattern BYTE = Pattern.compile("\\\\x(\\p{XDigit}{2})");

  private final ColumnType type;
  private final NumberText number;
  private final TimeText time;
  private final CharsetEncoder utf8 = UTF_8.newEncoder();
  private final @Nullable NestedParser nested;

  public TextParser(ColumnType type, Spelling spelling) {
    this.type = type;
    number = new NumberText(spelling);
    time = new TimeText(spelling);
    nested = type.isNested() ? new NestedParser(type, spelling) : null;
  }

  /** Whether all of a text is the value, spaces included, so that even an empty one is. */
  public boolean takesAnyText() {
    return type.kind() == Kind.STRING || type.kind() == Kind.BINARY;
  }

  public Bytes parse(String text) {
    ByteWriter out = new ByteWriter();
    parse(text.toCharArray(), 0, text.length(), out);
    return out.toBytes();
  }

  /** Appends the value to {@code out}, or throws {@link BadValueException}. */
  public void parse(char[] text, int from, int to, ByteWriter out) {
    if (type.kind() == Kind.STRING) {
      writeUtf8(text, from, to, out);
    } else if (type.kind() == Kind.BINARY) {
      writeBinary(text, from, to, out);
    } else if (nested != null) {
      nested.parse(text, from, to, out);
    } else {
      int start = startOf(text, from, to);
      try {
        writeScalar(text, start, endOf(text, start, to), out);
      } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
        throw misfit(text, from, to);
      }
    }
  }

  /** Where the text starts, after any spaces. */
  public static int startOf(char[] text, int from, int to) {
    int start = from;
    while (start < to && (text[start] == ' ' || text[start] == '\t')) {
      start++;
    }
    return start;
  }

  public static int endOf(char[] text, int from, int to) {
    int end = to;
    while (end > from && (text[end - 1] == ' ' || text[end - 1] == '\t')) {
      end--;
    }
    return end;
  }

  /** 1 for true and 0 for false, in any case; otherwise -1. */
  static int truth(char[] text, int from, int to) {
    String word = to - from == 4 ? "true" : "false";
    boolean same = to - from == word.length();
    for (int i = 0; same && i < word.length(); i++) {
      same = Ascii.toLowerCase(text[from + i]) == word.charAt(i);
    }
    return same ? "false".length() - word.length() : -1;
  }

  private void writeScalar(char[] text, int from, int to, ByteWriter out) {
    switch (type.kind()) {
      case BOOLEAN -> {
        int bit = to - from == 1 ? text[from] - '0' : truth(text, from, to);
        require(bit == 0 || bit == 1);
        out.writeByte(bit);
      }
      case BYTE, SHORT, INT, LONG -> {
        require(number.scan(text, from, to));
        Cells.writeInteger(out, number.toLong(0), type.width());
      }
      case FLOAT, DOUBLE -> writeFloating(text, from, to, out);
      case DECIMAL -> {
        require(number.scan(text, from, to));
        if (type.width() > 0) {
          Cells.writeDecimal(out, type, number.toLong(type.scale()));
        } else {
          Cells.write(out, type.encode(number.toBigDecimal()));
        }
      }
      case PERIOD -> Cells.write(out, type.encode(Period.parse(slice(text, from, to))));
      case DURATION -> {
        Duration duration = Duration.parse(slice(text, from, to));
        require(duration.toNanosPart() % 1000 == 0);
        Cells.write(out, type.encode(duration));
      }
      default -> {
        require(time.scan(text, from, to) && time.hasDate == (type.kind() != Kind.TIME));
        writeTime(out);
      }
    }
  }

  private void writeFloating(char[] text, int from, int to, ByteWriter out) {
    double value;
    if (number.scan(text, from, to)) {
      value = type.kind() == Kind.FLOAT ? number.toFloat() : number.toDouble();
      require(Double.isFinite(value));
    } else {
      value = NumberText.special(text, from, to);
      require(!Double.isFinite(value));
    }
    out.writeFixed(
        type.kind() == Kind.FLOAT
            ? Float.floatToRawIntBits((float) value)
            : Double.doubleToRawLongBits(value),
        type.width());
  }

  private void writeTime(ByteWriter out) {
    boolean instant = type.javaType() == Instant.class;
    require(instant || !time.hasOffset);
    if (type.kind() == Kind.TIME) {
      out.writeFixed(time.nanoOfDay, Long.BYTES);
    } else if (type.kind() == Kind.DATE) {
      require(time.nanoOfDay == 0);
      Cells.writeInteger(out, time.epochDay, Integer.BYTES);
    } else {
      long second = instant ? time.epochSecond() : time.localSecond();
      Cells.writeTimestamp(out, type, second, time.nanoOfSecond());
    }
  }

  private void writeUtf8(char[] text, int from, int to, ByteWriter out) {
    int start = out.extend(to - from);
    byte[] bytes = out.array();
    int seen = 0;
    for (int i = from; i < to; i++) {
      seen |= text[i];
      bytes[start + i - from] = (byte) text[i];
    }
    if (seen <= Ascii.MAX) {
      return;
    }
    out.extend(2 * (to - from));
    ByteBuffer room = ByteBuffer.wrap(out.array(), start, out.size() - start);
    if (utf8.reset().encode(CharBuffer.wrap(text, from, to - from), room, true).isError()) {
      throw undecodable();
    }
    out.truncate(room.position());
  }

  private void writeBinary(char[] text, int from, int to, ByteWriter out) {
    Matcher escape = BYTE.matcher(slice(text, from, to));
    int next = from;
    while (escape.find()) {
      writeUtf8(text, next, from + escape.start(), out);
      out.writeByte(HexFormat.fromHexDigits(escape.group(1)));
      next = from + escape.end();
    }
    writeUtf8(text, next, to, out);
  }

  private static BadValueException undecodable() {
    return new BadValueException(
        "the text is not valid in its encoding; name the file's, as in --encoding windows-1252");
  }

  private BadValueException misfit(char[] text, int from, int to) {
    CharSequence value = slice(text, from, to);
    String option = null;
    if (Number.class.isAssignableFrom(type.javaType()) && !number.scan(text, from, to)) {
      option = OtherSpellings.numberOption(value);
    } else if (TemporalAccessor.class.isAssignableFrom(type.javaType())) {
      option = OtherSpellings.dateOption(value);
    }
    String remedy = option == null ? "" : "; pass " + option;
    if (option == null && value.chars().noneMatch(Character::isDigit)) {
      remedy = "; if it means no value, pass --null " + BadValueException.quote(value);
    }
    return new BadValueException(BadValueException.quote(value) + " is not " + expected() + remedy);
  }

  private String expected() {
    return switch (type.kind()) {
      case BOOLEAN -> "true or false";
      case BYTE, SHORT, INT, LONG -> "a whole number of up to " + type.width() * 8 + " bits";
      case FLOAT, DOUBLE -> "a number that a " + type + " can hold";
      case DECIMAL -> "a number that fits " + type + " without rounding";
      case DATE -> "a date such as 2025-01-31";
      case TIME -> "a time of day such as 12:00:00";
      case TIMESTAMP -> "a time such as 2025-01-31T12:00:00Z, to the microsecond at most";
      case TIMESTAMP_NANOS -> "a time such as 2025-01-31T12:00:00Z";
      case TIMESTAMP_NTZ -> "a time with no zone, to the microsecond at most";
      case TIMESTAMP_NTZ_NANOS -> "a time with no zone, such as 2025-01-31T12:00:00";
      case PERIOD -> "years and months such as P1Y6M";
      default -> "a duration such as P2DT1H30M, to the microsecond at most";
    };
  }

  private static CharSequence slice(char[] text, int from, int to) {
    return CharBuffer.wrap(text, from, to - from);
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new ArithmeticException();
    }
  }
}
