package dev.ebla.clicks.session;

import java.util.Locale;

/**
 * A log record without its site and visitor, which a session holds once. Text is as it was logged,
 * escapes included, and {@link #ABSENT} where the log has no such field.
 *
 * @param time seconds since 1970, UTC
 * @param zone the offset from UTC that the log used, in seconds
 * @param request the request line, such as {@code GET / HTTP/1.1}
 * @param status 0 if the log has none
 * @param host the virtual host, with its port
 * @param extra whatever followed the standard fields
 */
public record Click(
    long time,
    int zone,
    String request,
    int status,
    long bytes,
    String referrer,
    String host,
    String ident,
    String user,
    String extra) {
  public static final String ABSENT = "-";
  private static final String DEFAULT_SITE = "default";

  /** A virtual host in lower case and without its port. */
  public static String siteOf(String host) {
    int colon = host.lastIndexOf(':');
    String name = colon > host.lastIndexOf(']') ? host.substring(0, colon) : host;
    return host.equals(ABSENT) ? DEFAULT_SITE : name.toLowerCase(Locale.ROOT);
  }
}
