package dev.ebla.clicks.ingest;

import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.SessionKey;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The sessions that a batch of hits is merged into. Reads do not see the batch's own writes. */
interface SessionStore {
  /** The seconds from {@code first} to {@code last}, both included. */
  record Span(long first, long last) {
    Span union(Span other) {
      return new Span(Math.min(first, other.first), Math.max(last, other.last));
    }

    boolean overlaps(long start, long end) {
      return start <= last && end >= first;
    }
  }

  /** Passes on each session that overlaps the span given for its site. */
  void forEachOverlapping(Map<String, Span> spans, Consumer<Session> action);

  /** The lengths of the logs that have opened with this hit, whether or not they were loaded. */
  List<Integer> logLengths(long opening);

  void remember(LogShape log);

  void put(Session session) throws IOException;

  void delete(SessionKey key) throws IOException;
}
