package dev.ebla.clicks.report;

import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps IP addresses out of a report: a path or a referrer may hold a client's. It hides whatever
 * could contain one, since escapes and labels run into an address's digits.
 */
final class Addresses {
  private static final String HIDDEN = "(address)";
  private static final Pattern V4 = Pattern.compile("\\d++((\\.|%2[eE])\\d++){3,}");
  private static final Pattern V6 = Pattern.compile("\\p{XDigit}*+((:|%3[aA])\\p{XDigit}*+){2,}");
  private static final int COLONS_IN_FULL = 7;

  private Addresses() {}

  static String hide(String text) {
    return V6.matcher(V4.matcher(text).replaceAll(HIDDEN))
        .replaceAll(run -> couldBeV6(run.group()) ? HIDDEN : Matcher.quoteReplacement(run.group()));
  }

  private static boolean couldBeV6(String run) {
    String plain = run.replaceAll("%3[aA]", ":");
    return CharMatcher.inRange('0', '9').matchesAnyOf(plain)
        && (plain.contains("::") || CharMatcher.is(':').countIn(plain) >= COLONS_IN_FULL);
  }
}
