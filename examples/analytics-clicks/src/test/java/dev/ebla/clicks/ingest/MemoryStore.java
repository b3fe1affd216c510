package dev.ebla.clicks.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.clicks.Notes;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.SessionKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Sessions in a map, which like a load takes each key only once. */
final class MemoryStore implements SessionStore {
  final Map<SessionKey, Session> sessions = new HashMap<>();
  private final List<LogShape> logs = new ArrayList<>();
  private final Set<SessionKey> written = new HashSet<>();

  IngestResult ingest(List<AccessLog> files) throws IOException {
    written.clear();
    try (HitBatch batch = new HitBatch(20_000, new Notes())) {
      files.forEach(batch::read);
      return batch.mergeInto(this);
    }
  }

  @Override
  public void forEachOverlapping(Map<String, Span> spans, Consumer<Session> action) {
    for (Session session : sessions.values()) {
      Span span = spans.get(session.key().site());
      if (span != null && span.overlaps(session.key().start(), session.end())) {
        action.accept(session);
      }
    }
  }

  @Override
  public List<Integer> logLengths(long opening) {
    return logs.stream().filter(log -> log.opening() == opening).map(LogShape::hits).toList();
  }

  @Override
  public void remember(LogShape log) {
    logs.add(log);
  }

  @Override
  public void put(Session session) {
    assertThat(written.add(session.key())).isTrue();
    sessions.put(session.key(), session);
  }

  @Override
  public void delete(SessionKey key) {
    assertThat(written.add(key)).isTrue();
    assertThat(sessions.remove(key)).isNotNull();
  }
}
