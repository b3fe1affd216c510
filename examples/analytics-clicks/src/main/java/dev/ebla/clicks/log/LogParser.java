package dev.ebla.clicks.log;

import static dev.ebla.clicks.session.Click.ABSENT;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.Visitor;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the lines of one log, in the Common or Combined format:
 *
 * <pre>
 * [host] client ident user [time] "request" status bytes ["referrer" ["user agent"]] [extra]
 * </pre>
 */
final class LogParser {

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("d/MMM/uuuu:HH:mm:ss Z")
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Pattern HOST =
      Pattern.compile("([\\w.*-]{1,255}|\\[[\\p{XDigit}:.]{2,45}])(:\\d{1,5})?");
  private static final Pattern CLIENT = Pattern.compile("[\\w.:%\\[\\], -]+");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final Splitter WORDS = Splitter.on(CharMatcher.anyOf(" \t")).omitEmptyStrings();
  private static final int MAX_SIZE_DIGITS = 14;

  /** The fields before the time. */
  private record Origin(String site, String host, String client, String ident, String user) {}

  private final @Nullable String site;
  private String line = "";
  private int at;
  private boolean quoteLeftOpen;
  private int optionalFields;
  private String lastTimeText = "";
  private @Nullable OffsetDateTime lastTime;

  /** A non-null {@code site} takes the place of any that the lines name. */
  LogParser(@Nullable String site) {
    this.site = site;
  }

  /**
   * Parses a line that has no blanks at either end.
   *
   * @param ended false for a last line with no line break. If it is also shorter than it should be,
   *     the server is still writing it, and it would count again once it is whole.
   */
  Hit parse(String text, boolean ended) throws UnreadableLineException {
    line = text;
    quoteLeftOpen = false;
    int timeEnd = endOfTime();
    int timeStart = line.lastIndexOf('[', timeEnd);
    if (timeStart < 0) {
      throw new UnreadableLineException("it has no [time] before a quoted request");
    }
    Origin origin = origin(WORDS.splitToList(line.substring(0, timeStart)));
    OffsetDateTime time = time(line.substring(timeStart + 1, timeEnd));
    String request = quoted();
    int status = (int) number("status", 3);
    long bytes = number("size", MAX_SIZE_DIGITS);

    boolean hasReferrer = atQuote();
    String referrer = hasReferrer ? quoted() : ABSENT;
    boolean hasAgent = atQuote();
    String agent = hasAgent ? quoted() : ABSENT;
    String extra = at < line.length() ? line.substring(at) : ABSENT;
    int found = (hasReferrer ? 1 : 0) + (hasAgent ? 1 : 0) + skipExtraFields();
    if (!ended && (quoteLeftOpen || found < optionalFields)) {
      throw new UnreadableLineException("the file ends in the middle of it");
    }
    optionalFields = found;
    return new Hit(
        origin.site(),
        new Visitor(origin.client(), agent),
        new Click(
            time.toEpochSecond(),
            time.getOffset().getTotalSeconds(),
            request,
            status,
            bytes,
            referrer,
            origin.host(),
            origin.ident(),
            origin.user(),
            extra));
  }

  /** Returns how many there are. A quote may also open inside one, as in {@code name="a b"}. */
  private int skipExtraFields() {
    int fields = 0;
    for (; at < line.length(); fields++) {
      while (!endsWord(at) && !atQuote()) {
        at++;
      }
      if (atQuote()) {
        quoted();
      }
      moveTo(at);
    }
    return fields;
  }

  /** Finds the first bracket that a quote follows, or -1: a user name may hold brackets too. */
  private int endOfTime() {
    for (int end = line.indexOf(']'); end >= 0; end = line.indexOf(']', end + 1)) {
      moveTo(end + 1);
      if (atQuote()) {
        return end;
      }
    }
    return -1;
  }

  private Origin origin(List<String> words) throws UnreadableLineException {
    // A user name may hold spaces, so the count of words cannot tell whether a host comes first.
    // The ident can: servers have long logged it as "-".
    boolean hasHost =
        words.size() > 3 && !words.get(0).endsWith(",") && !words.get(1).equals(ABSENT);
    int first = hasHost ? 1 : 0;
    int ident = first + 1;
    while (ident < words.size() && words.get(ident - 1).endsWith(",")) {
      ident++; // A proxy's list of forwarded addresses.
    }
    if (words.size() < ident + 2) {
      throw new UnreadableLineException("it has no client, ident and user before the time");
    }
    String host = hasHost ? words.get(0) : ABSENT;
    String client = String.join(" ", words.subList(first, ident));
    if (!HOST.matcher(host).matches()
        || !CLIENT.matcher(client).matches()
        || (hasHost && !words.get(ident).equals(ABSENT))) {
      throw new UnreadableLineException("it does not start with a client or a virtual host");
    }
    String user = String.join(" ", words.subList(ident + 1, words.size()));
    return new Origin(
        site == null ? Click.siteOf(host) : site, host, client, words.get(ident), user);
  }

  private OffsetDateTime time(String text) throws UnreadableLineException {
    if (lastTime == null || !text.equals(lastTimeText)) {
      OffsetDateTime time;
      try {
        time = OffsetDateTime.parse(text, TIME);
      } catch (DateTimeParseException e) {
        throw new UnreadableLineException("its time is not like [13/Oct/2013:06:25:02 +0200]");
      }
      if (time.toEpochSecond() < 0 || time.getYear() > 9999) {
        throw new UnreadableLineException("its time is outside the years 1970 to 9999");
      }
      lastTime = time;
      lastTimeText = text;
    }
    return lastTime;
  }

  /** Up to the next unescaped quote that ends a word, or else the rest of the line. */
  private String quoted() {
    int start = at + 1;
    for (int i = start; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '\\') {
        i++;
      } else if (c == '"' && endsWord(i + 1)) {
        moveTo(i + 1);
        return line.substring(start, i);
      }
    }
    quoteLeftOpen = true;
    at = line.length();
    return line.substring(start);
  }

  private long number(String name, int maxDigits) throws UnreadableLineException {
    int end = at;
    while (!endsWord(end)) {
      end++;
    }
    String word = line.substring(at, end);
    moveTo(end);
    if (word.equals(ABSENT)) {
      return 0;
    }
    if (word.isEmpty() || word.length() > maxDigits || !DIGIT.matchesAllOf(word)) {
      throw new UnreadableLineException(
          "its " + name + " is not a number of up to " + maxDigits + " digits");
    }
    return Long.parseLong(word);
  }

  private boolean atQuote() {
    return at < line.length() && line.charAt(at) == '"';
  }

  private boolean endsWord(int index) {
    return index >= line.length() || line.charAt(index) == ' ' || line.charAt(index) == '\t';
  }

  /** Moves to the first word at or after {@code index}. */
  private void moveTo(int index) {
    at = index;
    while (at < line.length() && endsWord(at)) {
      at++;
    }
  }
}
