package dev.ebla.clicks.ingest;

import dev.ebla.clicks.engine.Step;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.PackedClicks;
import dev.ebla.clicks.session.Session;
import java.io.IOException;
import java.net.URI;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;

/** Takes stored sessions apart into hits, and sorts those. */
record ReadStored(SessionStore.Source sessions, URI scratch, long sortBytes)
    implements Step<RunFile> {
  @Override
  public RunFile run(Configuration hadoop, DoubleConsumer done) throws IOException {
    try (RunFile.Writer sorted = new RunFile.Writer(scratch, hadoop, sortBytes)) {
      sessions.forEach(hadoop, session -> takeApart(session, sorted));
      return sorted.finish();
    }
  }

  private static void takeApart(Session session, RunFile.Writer into) {
    long before = into.sightings();
    PackedClicks.forEach(
        session.clicks(),
        session.key().start(),
        click -> {
          Hit hit = new Hit(session.key().site(), session.visitor(), click);
          into.add(Sighting.of(hit, Sighting.STORED, (int) (into.sightings() - before)));
        });
  }
}
