package dev.ebla.bulkload.value;

import java.nio.CharBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Scans dates and times. ISO 8601 and its near relatives (slashes, a space for the T, any form of
 * offset) are scanned by hand, since a formatter makes several objects for each value.
 */
final class TimeText {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int NANO_DIGITS = 9;
  private static final int BAD = -1;

  private final ZoneId zone;
  private final @Nullable DateTimeFormatter custom;

  /** Such a pattern may match what ISO 8601 matches, and mean something else by it. */
  private final boolean customFirst;

  private char[] text = new char[0];
  private int at;
  private int end;

  boolean hasDate;
  boolean hasTime;
  boolean hasOffset;
  long epochDay;
  long nanoOfDay;
  private int offsetSeconds;

  TimeText(Spelling spelling) {
    String pattern = spelling.datePattern();
    zone = spelling.zone();
    custom = pattern == null ? null : formatter(pattern);
    customFirst = pattern != null && (pattern.startsWith("y") || pattern.startsWith("u"));
  }

  /** A pattern for a date alone also reads that date with a time of day after it. */
  static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .optionalStart()
        .appendPattern("[ ]['T']H:mm[:ss")
        .appendFraction(ChronoField.NANO_OF_SECOND, 0, NANO_DIGITS, true)
        .appendPattern("][[ ]XXX]")
        .optionalEnd()
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Whether the text is a date, a time or both, which the fields then describe. */
  boolean scan(char[] chars, int from, int to) {
    text = chars;
    end = to;
    return (customFirst && scanCustom(from)) || scanIso(from) || (!customFirst && scanCustom(from));
  }

  /** Seconds since 1970, as if the time were in UTC. */
  long localSecond() {
    return epochDay * SECONDS_PER_DAY + nanoOfDay / NANOS_PER_SECOND;
  }

  long epochSecond() {
    if (hasOffset || zone.equals(ZoneOffset.UTC)) {
      return localSecond() - offsetSeconds;
    }
    LocalDateTime local = LocalDateTime.ofEpochSecond(localSecond(), 0, ZoneOffset.UTC);
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new BadValueException(
          "%s happened %d times in %s, where the clocks changed; write it with an offset"
              .formatted(local, offsets.size(), zone));
    }
    return local.toEpochSecond(offsets.get(0));
  }

  int nanoOfSecond() {
    return (int) (nanoOfDay % NANOS_PER_SECOND);
  }

  private boolean scanCustom(int from) {
    if (custom == null) {
      return false;
    }
    try {
      TemporalAccessor parsed = custom.parse(CharBuffer.wrap(text, from, end - from));
      LocalDate date = parsed.query(TemporalQueries.localDate());
      LocalTime time = parsed.query(TemporalQueries.localTime());
      hasDate = date != null;
      hasTime = time != null;
      hasOffset = parsed.isSupported(ChronoField.INSTANT_SECONDS);
      epochDay = date == null ? 0 : date.toEpochDay();
      nanoOfDay = time == null ? 0 : time.toNanoOfDay();
      offsetSeconds =
          hasOffset ? (int) (localSecond() - parsed.getLong(ChronoField.INSTANT_SECONDS)) : 0;
      // A pattern may read a time that does not resolve, such as an hour without its AM or PM.
      return hasDate && (hasTime || !parsed.isSupported(ChronoField.HOUR_OF_AMPM));
    } catch (DateTimeException e) {
      return false;
    }
  }

  private boolean scanIso(int from) {
    at = from;
    hasOffset = false;
    offsetSeconds = 0;
    nanoOfDay = 0;
    hasDate = end - from < 3 || text[from + 2] != ':';
    if (hasDate && !date()) {
      return false;
    }
    hasTime = !hasDate || take('T') || take(' ');
    return (!hasTime || time()) && (at == end || (hasDate && hasTime && offset() && at == end));
  }

  private boolean date() {
    boolean negative = take('-');
    int year = negative || take('+') ? number(4, 9) : number(4, 4);
    char separator = at < end && text[at] == '/' ? '/' : '-';
    int month = take(separator) ? number(1, 2) : BAD;
    int day = take(separator) ? number(1, 2) : BAD;
    if (year == BAD || month == BAD || day == BAD) {
      return false;
    }
    try {
      epochDay = LocalDate.of(negative ? -year : year, month, day).toEpochDay();
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }

  private boolean time() {
    int hour = number(1, 2);
    int minute = take(':') ? number(2, 2) : BAD;
    boolean hasSeconds = take(':');
    // Without a date or seconds, it could be minutes and seconds, or a score.
    int second = hasSeconds ? number(2, 2) : hasDate ? 0 : BAD;
    long nanos = 0;
    if (hasSeconds && take('.')) {
      int first = at;
      nanos = number(1, NANO_DIGITS);
      for (int digit = at - first; digit < NANO_DIGITS; digit++) {
        nanos *= 10;
      }
    }
    nanoOfDay = ((hour * 60L + minute) * 60 + second) * NANOS_PER_SECOND + nanos;
    return below(hour, 24) && below(minute, 60) && below(second, 60) && nanos >= 0;
  }

  private boolean offset() {
    hasOffset = true;
    take(' ');
    if (take('U')) {
      return take('T') && take('C');
    }
    boolean negative = take('-');
    if (!negative && !take('+')) {
      return take('Z');
    }
    int hours = number(2, 2);
    int minutes = take(':') || at < end ? number(2, 2) : 0;
    offsetSeconds = (hours * 60 + minutes) * (negative ? -60 : 60);
    return below(hours, 19) && below(minutes, 60);
  }

  private static boolean below(int value, int limit) {
    return value >= 0 && value < limit;
  }

  private boolean take(char wanted) {
    boolean found = at < end && text[at] == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private int number(int fewestDigits, int mostDigits) {
    int first = at;
    int value = 0;
    while (at < end && at - first < mostDigits && text[at] >= '0' && text[at] <= '9') {
      value = value * 10 + (text[at++] - '0');
    }
    return at - first < fewestDigits ? BAD : value;
  }
}
