package dev.ebla.clicks.ingest;

import static dev.ebla.clicks.session.Session.GAP_SECONDS;

import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.SessionKey;
import java.io.Serializable;
import java.util.HashMap;
import java.util.function.BiConsumer;

/** For each site, the time in which new hits could extend or join stored sessions. */
final class Reach implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_SITES = 100_000;

  private final HashMap<String, Span> spans = new HashMap<>();

  void add(Hit hit) {
    long time = hit.click().time();
    add(hit.site(), new Span(time - GAP_SECONDS, time + GAP_SECONDS));
  }

  void add(String site, Span span) {
    spans.merge(site, span, Span::union);
    if (spans.size() > MAX_SITES) {
      throw new ClicksException(
          "the logs name more than %,d sites, so nothing was loaded; give one with --site"
              .formatted(MAX_SITES));
    }
  }

  void forEach(BiConsumer<String, Span> action) {
    spans.forEach(action);
  }

  boolean overlaps(SessionKey session, long end) {
    Span span = spans.get(session.site());
    return span != null && session.start() <= span.last() && end >= span.first();
  }
}
