package dev.ebla.bulkload.value;

import dev.ebla.model.schema.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.stream.LongStream;

/** Scans numbers. One of up to 18 digits with no exponent is read without making an object. */
final class NumberText {
  private static final int LONGEST = 1000;
  private static final int LONGEST_EXPONENT = 4;
  private static final char MINUS_SIGN = '−';

  /** A double holds any number of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private static final long[] POWERS = LongStream.iterate(1, n -> n * 10).limit(19).toArray();

  private final char point;
  private final char group;
  private final char[] plain = new char[LONGEST];
  private int length;
  private boolean negative;
  private long unscaled;
  private int digits;
  private int scale;
  private boolean hasPoint;
  private boolean hasExponent;
  private boolean likeCode;

  NumberText(Spelling spelling) {
    point = spelling.point();
    group = spelling.group();
  }

  /** Whether the text is a number, which the other methods then describe. */
  boolean scan(char[] text, int from, int to) {
    if (from == to || to - from > LONGEST) {
      return false;
    }
    length = 0;
    unscaled = 0;
    digits = 0;
    int at = from;
    negative = text[at] == '-' || text[at] == MINUS_SIGN;
    likeCode = text[at] == '+';
    if (negative || likeCode) {
      plain[length++] = negative ? '-' : '+';
      at++;
    }
    int first = at;
    at = digits(text, at, to);
    boolean groupable = at > first && at - first <= 3;
    while (groupable && at < to && isGroup(text[at])) {
      int end = digits(text, at + 1, to);
      if (end - at != 4) {
        return false;
      }
      at = end;
    }
    int whole = digits;
    hasPoint = at < to && text[at] == point;
    if (hasPoint) {
      plain[length++] = '.';
      at = digits(text, at + 1, to);
    }
    scale = digits - whole;
    likeCode |= (whole > 1 && text[first] == '0') || (hasPoint && scale == 0);
    hasExponent = at < to && (text[at] == 'e' || text[at] == 'E');
    return digits > 0 && (hasExponent ? exponent(text, at, to) : at == to);
  }

  private boolean isGroup(char c) {
    return c == group || (group == ' ' && Character.isSpaceChar(c));
  }

  private int digits(char[] text, int from, int to) {
    int at = from;
    for (; at < to && text[at] >= '0' && text[at] <= '9'; at++) {
      unscaled = unscaled * 10 + (text[at] - '0');
      plain[length++] = text[at];
    }
    digits += at - from;
    return at;
  }

  private boolean exponent(char[] text, int from, int to) {
    int at = from + 1;
    boolean signed = at < to && (text[at] == '-' || text[at] == '+');
    at += signed ? 1 : 0;
    likeCode |= !signed && !hasPoint;
    if (at == to || to - at > LONGEST_EXPONENT) {
      return false;
    }
    for (; at < to; at++) {
      if (text[at] < '0' || text[at] > '9') {
        return false;
      }
    }
    System.arraycopy(text, from, plain, length, to - from);
    length += to - from;
    return true;
  }

  /** Whether it is spelled as identifiers are and numbers seldom: 08123, +4420, 12. or 0E8. */
  boolean looksLikeCode() {
    return likeCode;
  }

  /** Whether it is written as an integer, and a long holds it. */
  boolean isLong() {
    if (hasPoint || hasExponent) {
      return false;
    }
    return isShort()
        ? !(negative && unscaled == 0)
        : toBigDecimal().toBigInteger().bitLength() < Long.SIZE;
  }

  /** Whether every digit can be had back from the nearest double. */
  boolean isDouble() {
    if (!hasExponent && digits <= DOUBLE_DIGITS) {
      return true;
    }
    double nearest = toDouble();
    if (Double.isInfinite(nearest)) {
      return false;
    }
    BigDecimal written = toBigDecimal();
    return new BigDecimal(nearest).round(new MathContext(written.precision())).compareTo(written)
            == 0
        || BigDecimal.valueOf(nearest).compareTo(written) == 0;
  }

  int wholeDigits() {
    return hasExponent ? toBigDecimal().precision() - toBigDecimal().scale() : digits - scale;
  }

  int scale() {
    return hasExponent ? toBigDecimal().scale() : scale;
  }

  /** The number times 10^{@code places}. Throws {@link ArithmeticException} rather than round. */
  long toLong(int places) {
    if (isShort() && scale <= places) {
      return Math.multiplyExact(negative ? -unscaled : unscaled, POWERS[places - scale]);
    }
    return toBigDecimal().scaleByPowerOfTen(places).longValueExact();
  }

  double toDouble() {
    if (!hasExponent && digits <= DOUBLE_DIGITS) {
      // Both are exact as doubles, so the quotient is rounded correctly.
      double size = (double) unscaled / (double) POWERS[scale];
      return negative ? -size : size;
    }
    return Double.parseDouble(new String(plain, 0, length));
  }

  float toFloat() {
    return Float.parseFloat(new String(plain, 0, length));
  }

  BigDecimal toBigDecimal() {
    return new BigDecimal(plain, 0, length);
  }

  /** NaN or an infinity, as Java, Python, R and C write them; otherwise 0. */
  static double special(char[] text, int from, int to) {
    if (to - from > "+infinity".length()) {
      return 0;
    }
    return switch (new String(text, from, to - from).toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> 0;
    };
  }

  private boolean isShort() {
    return !hasExponent && digits <= ColumnType.LONG_DIGITS;
  }
}
