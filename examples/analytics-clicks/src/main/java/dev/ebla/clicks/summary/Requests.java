package dev.ebla.clicks.summary;

import com.google.common.base.Ascii;
import dev.ebla.clicks.session.Click;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says which page a hit viewed, and which site sent it. */
final class Requests {
  private static final String GET = "GET ";
  private static final int MAX_NAME = 256;
  private static final Set<String> ASSETS =
      Set.of(
          ("css js mjs map json xml txt ico png jpg jpeg gif svg webp avif bmp"
                  + " woff woff2 ttf otf eot swf mp3 mp4 ogg webm")
              .split(" "));
  private static final Pattern HOST =
      Pattern.compile("[a-zA-Z][\\w+.-]*+://(?:[^/?#@]*+@)?(\\[[^\\]/]*+]|[^/:?#]++)");

  private Requests() {}

  /** The path, without its query, of a successful GET of anything but an asset; or null. */
  static @Nullable String page(Click click) {
    int status = click.status();
    String request = click.request();
    if (!request.startsWith(GET) || !(status / 100 == 2 || status == 304 || status == 0)) {
      return null;
    }
    int end = GET.length();
    int dot = -1;
    for (; end < request.length(); end++) {
      char next = request.charAt(end);
      if (next == ' ' || next == '?' || next == '#') {
        break;
      }
      dot = next == '.' ? end : next == '/' ? -1 : dot;
    }
    if (dot >= 0 && ASSETS.contains(Ascii.toLowerCase(request.substring(dot + 1, end)))) {
      return null;
    }
    return request.substring(GET.length(), Math.min(end, GET.length() + MAX_NAME));
  }

  /** The referrer's host without "www.", or null if there is none or it is the site itself. */
  static @Nullable String referringSite(Click click, String site) {
    Matcher url = HOST.matcher(click.referrer());
    if (!url.lookingAt()) {
      return null;
    }
    String host = bare(url.group(1));
    boolean own = host.equals(bare(site)) || host.equals(bare(Click.siteOf(click.host())));
    return own ? null : Ascii.truncate(host, MAX_NAME, "");
  }

  /** Whether neither the log nor the site's name says which host served the hit. */
  static boolean hostIsUnknown(Click click, String site) {
    return click.host().equals(Click.ABSENT) && site.indexOf('.') < 0;
  }

  private static String bare(String host) {
    String lower = Ascii.toLowerCase(host);
    return lower.startsWith("www.") ? lower.substring("www.".length()) : lower;
  }
}
