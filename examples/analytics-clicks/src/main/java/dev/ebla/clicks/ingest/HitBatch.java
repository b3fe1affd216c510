package dev.ebla.clicks.ingest;

import dev.ebla.clicks.engine.Steps;
import dev.ebla.clicks.log.AccessLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * The hits of some logs, sorted and ready to merge. Merging takes the stored sessions within reach
 * of them apart into hits, and cuts all into sessions afresh, so it does not matter which came
 * first. It can be repeated, should another load commit first.
 */
final class HitBatch {
  /** Every later task opens each reader's file. */
  private static final int MAX_READERS = 256;

  private final Steps steps;
  private final Path scratch;
  private final long sortBytes;
  private final List<RunFile> sorted = new ArrayList<>();
  private final List<LogTrace> traces = new ArrayList<>();
  private final Reach reach = new Reach();
  private long unreadable;

  HitBatch(Steps steps, Path scratch, long sortBytes) {
    this.steps = steps;
    this.scratch = scratch;
    this.sortBytes = sortBytes;
  }

  void read(List<AccessLog> logs) throws IOException {
    List<ReadLogs> readers = new ArrayList<>();
    int each = 1 + logs.size() / MAX_READERS;
    for (int first = 0; first < logs.size(); first += each) {
      List<AccessLog> some = List.copyOf(logs.subList(first, Math.min(logs.size(), first + each)));
      readers.add(new ReadLogs(some, traces.size() + first + 1, scratch.toUri(), sortBytes));
    }
    for (ReadLogs.Result read : steps.run("Reading logs", readers)) {
      sorted.add(read.hits());
      traces.addAll(read.traces());
      read.reach().forEach(reach::add);
      unreadable += read.unreadable();
      read.notes().forEach(steps.progress()::note);
    }
  }

  IngestResult mergeInto(SessionStore store) throws IOException {
    List<ReadStored> readers =
        store.within(reach, Math.min(MAX_READERS, steps.engine().parallelism())).stream()
            .map(sessions -> new ReadStored(sessions, scratch.toUri(), sortBytes))
            .toList();
    List<RunFile> files = new ArrayList<>(steps.run("Reading sessions", readers));
    boolean mayRepeat = sightings(files) > 0 || traces.size() > 1;
    files.addAll(sorted);
    List<Share> shares = Share.divide(files, steps.engine().parallelism(), sortBytes);
    List<BitSet> repeats = repeats(known(mayRepeat ? shares : List.of()), store);
    List<WriteSessions> writers =
        shares.stream().map(share -> new WriteSessions(share, repeats, store.sink())).toList();
    long repeated = 0;
    long sessions = 0;
    for (WriteSessions.Result written : steps.run("Building sessions", writers)) {
      store.include(written.files());
      repeated += written.repeated();
      sessions += written.sessions();
    }
    return new IngestResult(sightings(sorted) - repeated, repeated, unreadable, sessions);
  }

  private List<BitSet> known(List<Share> shares) throws IOException {
    List<BitSet> known = traces.stream().map(log -> new BitSet()).toList();
    List<FindKnown> finders =
        shares.stream().map(share -> new FindKnown(share, traces.size())).toList();
    for (BitSet[] found : steps.run("Finding repeats", finders)) {
      for (int log = 0; log < found.length; log++) {
        known.get(log).or(found[log]);
      }
    }
    return known;
  }

  private List<BitSet> repeats(List<BitSet> known, SessionStore store) {
    Map<Long, List<Integer>> lengths = new HashMap<>();
    List<BitSet> repeats = new ArrayList<>();
    for (int i = 0; i < traces.size(); i++) {
      LogShape shape = traces.get(i).shape();
      List<Integer> earlier =
          lengths.computeIfAbsent(shape.opening(), key -> new ArrayList<>(store.logLengths(key)));
      repeats.add(traces.get(i).repeats(known.get(i), earlier));
      if (shape.hits() > 0) {
        earlier.add(shape.hits());
        store.remember(shape);
      }
    }
    return repeats;
  }

  private static long sightings(List<RunFile> files) {
    return files.stream().mapToLong(RunFile::sightings).sum();
  }
}
