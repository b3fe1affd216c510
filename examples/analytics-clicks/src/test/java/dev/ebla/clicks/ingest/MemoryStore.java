package dev.ebla.clicks.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.bulkload.engine.LocalEngine;
import dev.ebla.clicks.Logs;
import dev.ebla.clicks.Notes;
import dev.ebla.clicks.engine.Steps;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.SessionKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Sessions in a map, which like a load takes each key only once. */
final class MemoryStore implements SessionStore, SessionStore.Writer {
  final Map<SessionKey, Session> sessions = new ConcurrentHashMap<>();
  private final List<LogShape> logs = new ArrayList<>();
  private final Set<SessionKey> written = ConcurrentHashMap.newKeySet();

  IngestResult ingest(Path scratch, List<AccessLog> files) throws IOException {
    written.clear();
    HitBatch batch =
        new HitBatch(
            new Steps(new LocalEngine(), Logs.HADOOP, new Notes()),
            new org.apache.hadoop.fs.Path(scratch.toUri()),
            20_000);
    batch.read(files);
    return batch.mergeInto(this);
  }

  @Override
  public List<Source> within(Reach reach, int tasks) {
    List<Session> near =
        sessions.values().stream().filter(one -> reach.overlaps(one.key(), one.end())).toList();
    return List.of(
        (hadoop, action) -> near.subList(0, near.size() / 2).forEach(action),
        (hadoop, action) -> near.subList(near.size() / 2, near.size()).forEach(action));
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
  public Sink sink() {
    return hadoop -> this;
  }

  @Override
  public void include(Staged files) {}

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

  @Override
  public Staged finish() {
    return new Staged(List.of(), Map.of());
  }

  @Override
  public void close() {}
}
