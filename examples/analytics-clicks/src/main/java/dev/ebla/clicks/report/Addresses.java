package dev.ebla.clicks.report;

import com.google.common.net.InetAddresses;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps IP addresses out of a report: a path or a referrer may hold a client's. */
final class Addresses {
  private static final String HIDDEN = "(address)";
  private static final Pattern V4 = Pattern.compile("(?<!\\d)\\d{1,3}(\\.\\d{1,3}){3}(?!\\d)");
  private static final Pattern V6 = Pattern.compile("\\p{XDigit}*+((:|%3[aA])\\p{XDigit}*+){2,8}");

  private Addresses() {}

  static String hide(String text) {
    return V6.matcher(V4.matcher(text).replaceAll(HIDDEN))
        .replaceAll(
            found ->
                InetAddresses.isInetAddress(found.group().replaceAll("%3[aA]", ":"))
                    ? HIDDEN
                    : Matcher.quoteReplacement(found.group()));
  }
}
