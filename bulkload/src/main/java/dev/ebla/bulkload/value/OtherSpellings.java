package dev.ebla.bulkload.value;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognizes dates and numbers that can be read in two ways, to say which option settles it. */
final class OtherSpellings {
  private static final String TIME = "(?:[ T]\\d\\d?:\\d\\d.*)?";
  private static final String MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
  private static final Pattern NUMBER =
      Pattern.compile(
          "-?(?:(?:0|[1-9]\\d*+)|[1-9]\\d{0,2}([,.'\\h])\\d{3}(?:\\1\\d{3})*+)(?:(?!\\1)([.,])\\d++)?");
  private static final Pattern DIGITS_DATE =
      Pattern.compile("[0-3]?\\d([./-])[0-3]?\\d\\1(\\d{4}|(?<=/)\\d\\d)" + TIME);
  private static final Pattern NAMED_DATE =
      Pattern.compile(
          "(?:[0-3]?\\d([ -])%1$s([a-z]*)\\1|%1$s([a-z]*) [0-3]?\\d(,? ))\\d{4}".formatted(MONTH)
              + TIME);

  private OtherSpellings() {}

  static boolean isNumber(CharSequence text) {
    return NUMBER.matcher(text).matches();
  }

  static boolean isDate(CharSequence text) {
    return DIGITS_DATE.matcher(text).matches() || NAMED_DATE.matcher(text).matches();
  }

  /** The option that would read this text as a number; null if none would. */
  static @Nullable String numberOption(CharSequence text) {
    Matcher number = NUMBER.matcher(text);
    if (!number.matches()) {
      return null;
    }
    String group = requireNonNullElse(number.group(1), "").replaceAll("\\h", " ");
    String point = number.group(2);
    if (point == null && group.isEmpty()) {
      return null;
    }
    if (text.toString().matches("-?[1-9]\\d{0,2},\\d{3}")) {
      return "--number-format 1234,5 or --number-format 1,234.5";
    }
    String example = "1" + group + "234" + requireNonNullElse(point, group.equals(".") ? "," : ".");
    return (example.matches("[\\d.,]*") ? "--number-format %s5" : "--number-format \"%s5\"")
        .formatted(example);
  }

  /** The option that would read this text as a date; null if none is known. */
  static @Nullable String dateOption(CharSequence text) {
    Matcher digits = DIGITS_DATE.matcher(text);
    if (digits.matches()) {
      return "--date-format d%1$sM%1$s%2$s or --date-format M%1$sd%1$s%2$s"
          .formatted(digits.group(1), "y".repeat(digits.group(2).length()));
    }
    Matcher named = NAMED_DATE.matcher(text);
    if (!named.matches()) {
      return null;
    }
    String between = named.group(1);
    String month = named.group(between == null ? 3 : 2).isEmpty() ? "MMM" : "MMMM";
    return "--date-format '%s'"
        .formatted(
            between == null
                ? month + " d" + named.group(4) + "yyyy"
                : "d" + between + month + between + "yyyy");
  }
}
