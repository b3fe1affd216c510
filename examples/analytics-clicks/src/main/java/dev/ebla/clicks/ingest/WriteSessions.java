package dev.ebla.clicks.ingest;

import dev.ebla.clicks.engine.Step;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Drops a share's repeated hits, and writes the sessions of the rest.
 *
 * @param repeats for each log, the positions of the hits that were ingested before
 */
record WriteSessions(Share share, List<BitSet> repeats, SessionStore.Sink sink)
    implements Step<WriteSessions.Result> {
  record Result(SessionStore.Staged files, long repeated, long sessions) implements Serializable {}

  @Override
  public Result run(Configuration hadoop, DoubleConsumer done) throws IOException {
    try (SessionStore.Writer out = sink.open(hadoop)) {
      Sieve sieve = new Sieve(new Sessionizer(out));
      share.forEachInOrder(hadoop, done, sieve);
      long sessions = sieve.sessions.finish();
      return new Result(out.finish(), sieve.repeated, sessions);
    }
  }

  /** Of identical hits, a log repeats at most as many as the sources before it gave. */
  private final class Sieve implements Share.Action {
    private final Sessionizer sessions;
    private @Nullable Sighting before;
    private long kept;
    private long repeatable;
    private long repeated;

    Sieve(Sessionizer sessions) {
      this.sessions = sessions;
    }

    @Override
    public void accept(Sighting sighting) throws IOException {
      if (before == null || !sighting.isSameHit(before)) {
        kept = 0;
        repeatable = 0;
      } else if (sighting.source() != before.source()) {
        repeatable = kept;
      }
      before = sighting;
      if (sighting.source() == Sighting.STORED) {
        sessions.addStored(sighting.hit(), sighting.position() == 0);
        kept++;
      } else if (repeatable > 0 && repeats.get(sighting.source() - 1).get(sighting.position())) {
        repeatable--;
        repeated++;
      } else {
        sessions.addNew(sighting.hit());
        kept++;
      }
    }
  }
}
