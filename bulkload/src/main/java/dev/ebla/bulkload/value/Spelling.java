package dev.ebla.bulkload.value;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the input writes numbers and dates.
 *
 * @param group what stands between thousands, or {@link #NO_GROUPS}. A space stands for any space.
 * @param datePattern a pattern of {@link DateTimeFormatter}, read besides ISO 8601
 * @param zone where a time with no offset was read, if its column holds instants
 */
public record Spelling(char point, char group, @Nullable String datePattern, ZoneId zone)
    implements Serializable {
  public static final char NO_GROUPS = '0';
  public static final Spelling PLAIN = new Spelling('.', NO_GROUPS, null, ZoneOffset.UTC);

  private static final Pattern EXAMPLE = Pattern.compile("1([,.'\\h]?)234([.,])5\\d*");

  /** Numbers as in an example: 1234.5, written as the input would write it. */
  public Spelling withNumbersLike(String example) {
    Matcher parts = EXAMPLE.matcher(example);
    if (!parts.matches() || parts.group(1).equals(parts.group(2))) {
      throw new IllegalArgumentException(
          "'%s' is not a number format; write 1234.5 as the input would: 1234,5 or 1,234.5 or 1.234,5"
              .formatted(example));
    }
    char between = parts.group(1).isEmpty() ? NO_GROUPS : parts.group(1).charAt(0);
    return new Spelling(
        parts.group(2).charAt(0),
        Character.isSpaceChar(between) ? ' ' : between,
        datePattern,
        zone);
  }

  public Spelling withDatesLike(String pattern) {
    try {
      TimeText.formatter(pattern);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'%s' is not a date format such as d/M/yyyy: %s".formatted(pattern, e.getMessage()), e);
    }
    return new Spelling(point, group, pattern, zone);
  }

  public Spelling in(ZoneId newZone) {
    return new Spelling(point, group, datePattern, newZone);
  }

  /** For numbers that a program wrote, such as JSON's. */
  public Spelling withPlainNumbers() {
    return new Spelling('.', NO_GROUPS, datePattern, zone);
  }
}
