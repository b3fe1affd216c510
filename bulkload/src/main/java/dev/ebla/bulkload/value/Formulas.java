package dev.ebla.bulkload.value;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running a text in a CSV file: its first character is written as {@code
 * \xNN}. So is that of a text that already looks guarded, so each text comes back as it was.
 */
public final class Formulas {
  /** Numbers and names such as @ann are harmless. */
  private static final Pattern FORMULA =
      Pattern.compile("(?![-+][\\d.]+\\z|@\\w+\\z)[\\t\\r]*[-=+@].", Pattern.DOTALL);

  private static final Pattern GUARD = Pattern.compile("\\\\x(?:5Cx)*+(09|0D|2B|2D|3D|40)");
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final int GUARD_CHARS = 4;

  private Formulas() {}

  public static String guard(String text) {
    boolean harmless = text.isEmpty() || Character.isLetterOrDigit(text.charAt(0));
    return harmless || !(FORMULA.matcher(text).lookingAt() || isGuarded(text))
        ? text
        : "\\x" + HEX.toHexDigits((byte) text.charAt(0)) + text.substring(1);
  }

  public static String unguard(String text) {
    return isGuarded(text)
        ? (char) HexFormat.fromHexDigits(text, 2, GUARD_CHARS) + text.substring(GUARD_CHARS)
        : text;
  }

  private static boolean isGuarded(String text) {
    Matcher guard = GUARD.matcher(text);
    return guard.lookingAt()
        && FORMULA
            .matcher((char) HexFormat.fromHexDigits(guard.group(1)) + text.substring(guard.end()))
            .lookingAt();
  }
}
