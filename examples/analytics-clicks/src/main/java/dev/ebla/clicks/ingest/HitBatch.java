package dev.ebla.clicks.ingest;

import static dev.ebla.clicks.session.Session.GAP_SECONDS;

import com.google.common.collect.Iterables;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.ingest.SessionStore.Span;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.PackedClicks;
import dev.ebla.clicks.session.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The hits of some logs, sorted and ready to merge. Merging takes the stored sessions within reach
 * of them apart into hits, and cuts all into sessions afresh, so it does not matter which came
 * first. It can be repeated, should another load commit first.
 */
final class HitBatch implements AutoCloseable {
  private static final int MAX_SITES = 100_000;

  private final long sortBytes;
  private final Progress progress;
  private final ExternalSorter sorted;
  private final List<LogTrace> logs = new ArrayList<>();
  private final Map<String, Span> reach = new HashMap<>();
  private long unreadable;

  HitBatch(long sortBytes, Progress progress) {
    this.sortBytes = sortBytes;
    this.progress = progress;
    this.sorted = new ExternalSorter(sortBytes);
  }

  void read(AccessLog log) {
    LogTrace trace = new LogTrace();
    logs.add(trace);
    int source = logs.size();
    unreadable +=
        log.read(
            hit -> {
              sorted.add(trace.add(hit, source).bytes());
              long time = hit.click().time();
              reach.merge(
                  hit.site(), new Span(time - GAP_SECONDS, time + GAP_SECONDS), Span::union);
              if (reach.size() > MAX_SITES) {
                throw new ClicksException(
                    "the logs name more than %,d sites, so nothing was loaded; give one with --site"
                        .formatted(MAX_SITES));
              }
            },
            progress);
  }

  IngestResult mergeInto(SessionStore store) throws IOException {
    try (ExternalSorter stored = new ExternalSorter(sortBytes)) {
      store.forEachOverlapping(reach, session -> takeApart(session, stored));
      Iterable<Sighting> all =
          Iterables.transform(
              Iterables.mergeSorted(List.of(stored, sorted), ExternalSorter.ORDER), Sighting::new);
      List<BitSet> known = logs.stream().map(log -> new BitSet()).toList();
      if (stored.size() > 0 || logs.size() > 1) {
        markKnown(all, known);
      }
      return write(all, stored.size() + sorted.size(), repeats(known, store), store);
    }
  }

  @Override
  public void close() throws IOException {
    sorted.close();
  }

  private static void takeApart(Session session, ExternalSorter into) {
    long sizeBefore = into.size();
    PackedClicks.forEach(
        session.clicks(),
        session.key().start(),
        click -> {
          Hit hit = new Hit(session.key().site(), session.visitor(), click);
          into.add(Sighting.of(hit, Sighting.STORED, (int) (into.size() - sizeBefore)).bytes());
        });
  }

  /** Marks, for each log, the hits that an earlier source has too. */
  private static void markKnown(Iterable<Sighting> all, List<BitSet> known) {
    Sighting first = null;
    for (Sighting sighting : all) {
      if (first == null || !sighting.isSameHit(first)) {
        first = sighting;
      } else if (sighting.source() != first.source()) {
        known.get(sighting.source() - 1).set(sighting.position());
      }
    }
  }

  private List<BitSet> repeats(List<BitSet> known, SessionStore store) {
    Map<Long, List<Integer>> lengths = new HashMap<>();
    List<BitSet> repeats = new ArrayList<>();
    for (int i = 0; i < logs.size(); i++) {
      LogShape shape = logs.get(i).shape();
      List<Integer> earlier =
          lengths.computeIfAbsent(shape.opening(), key -> new ArrayList<>(store.logLengths(key)));
      repeats.add(logs.get(i).repeats(known.get(i), earlier));
      if (shape.hits() > 0) {
        earlier.add(shape.hits());
        store.remember(shape);
      }
    }
    return repeats;
  }

  private IngestResult write(
      Iterable<Sighting> all, long count, List<BitSet> repeats, SessionStore store)
      throws IOException {
    Sessionizer sessions = new Sessionizer(store);
    long done = 0;
    long repeated = 0;
    // Of identical hits, a log repeats at most as many as the sources before it gave.
    long kept = 0;
    long repeatable = 0;
    Sighting before = null;
    for (Sighting sighting : all) {
      if (done++ % 4096 == 0) {
        progress.advance("Building sessions", (double) done / count);
      }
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
    return new IngestResult(sorted.size() - repeated, repeated, unreadable, sessions.finish());
  }
}
