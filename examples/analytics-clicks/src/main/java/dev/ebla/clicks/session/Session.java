package dev.ebla.clicks.session;

import dev.ebla.clicks.ClicksException;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import java.time.Instant;

/**
 * A visitor's hits on one site with no gap above {@link #GAP_SECONDS}.
 *
 * @param end the time of the last click, in seconds since 1970
 * @param clicks every click, in the form of {@link PackedClicks}
 */
public record Session(
    SessionKey key, Visitor visitor, long end, long hits, long bytes, Bytes clicks) {
  public static final long GAP_SECONDS = 30 * 60;

  /** Collects a session's clicks, which must come in time order. */
  public static final class Builder {
    private final SessionKey key;
    private final Visitor visitor;
    private final PackedClicks.Writer clicks = new PackedClicks.Writer();
    private long end;
    private long hits;
    private long bytes;

    public Builder(String site, Visitor visitor, long start) {
      this.key = new SessionKey(site, start, visitor.id());
      this.visitor = visitor;
      this.end = start;
    }

    public SessionKey key() {
      return key;
    }

    /** Whether a hit that is no earlier than the last one added belongs to this session. */
    public boolean continuesWith(Hit hit) {
      return hit.click().time() - end <= GAP_SECONDS
          && hit.site().equals(key.site())
          && hit.visitor().equals(visitor);
    }

    public void add(Click click) {
      clicks.add(click);
      end = click.time();
      hits++;
      bytes = Math.addExact(bytes, click.bytes());
      if (clicks.size() > Limits.VALUE_BYTES) {
        throw new ClicksException(
            ("the session of %s on %s from %s passes the limit of %d MB at %,d hits, so nothing was"
                    + " loaded; if that address is a proxy, log the clients' own, and if it is a"
                    + " monitor, filter its lines out")
                .formatted(
                    visitor.address(),
                    key.site(),
                    Instant.ofEpochSecond(key.start()),
                    Limits.VALUE_BYTES >> 20,
                    hits));
      }
    }

    public Session build() {
      return new Session(key, visitor, end, hits, bytes, clicks.toBytes());
    }
  }
}
