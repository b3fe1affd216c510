package dev.ebla.clicks.ingest;

import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.model.tablet.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** The sessions that a batch of hits is merged into. Reads do not see the batch's own writes. */
interface SessionStore {
  /** Some stored sessions, for one task to read. */
  interface Source extends Serializable {
    void forEach(Configuration hadoop, Consumer<Session> action) throws IOException;
  }

  /** Gives each task a writer of its own. */
  interface Sink extends Serializable {
    Writer open(Configuration hadoop);
  }

  /** Takes each key at most once. */
  interface Writer extends Closeable {
    void put(Session session) throws IOException;

    void delete(SessionKey key) throws IOException;

    Staged finish() throws IOException;
  }

  /**
   * A writer's files.
   *
   * @param longSessions the ends of the sessions that the ledger must know of
   */
  record Staged(List<Slice> slices, Map<SessionKey, Long> longSessions) implements Serializable {}

  /** Sources that hold each session within reach once. */
  List<Source> within(Reach reach, int tasks) throws IOException;

  /** The lengths of the logs that have opened with this hit, whether or not they were loaded. */
  List<Integer> logLengths(long opening);

  void remember(LogShape log);

  Sink sink();

  /** Makes a writer's files part of the load. */
  void include(Staged files);
}
