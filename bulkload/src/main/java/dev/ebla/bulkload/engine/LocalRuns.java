package dev.ebla.bulkload.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import dev.ebla.batch.load.RunChunk;
import dev.ebla.batch.load.RunCollector;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.bulkload.stage.Share;
import dev.ebla.bulkload.stage.Sort;
import dev.ebla.bulkload.stage.SortJob;
import dev.ebla.bulkload.stage.Sorter;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.bulkload.stage.Workplace;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sorted runs of a load in one process. While they fit they stay in memory, and are merged from
 * there. Once they do not, each is cut into partitions on the local disk.
 */
final class LocalRuns implements Closeable {
  /** More would cut each run into crumbs. A partition may span tablets. */
  private static final int MOST_PARTITIONS = 16;

  private final Sort sort;
  private final Sorter reader;
  private final Workplace place;
  private final int threads;
  private final long budget;
  private final List<Sorter.Run> held = new ArrayList<>();
  private final List<RunCollector> collectors = new ArrayList<>();
  private long heldBytes;
  private @Nullable Sorter spiller;

  LocalRuns(Sort sort, Workplace place, int threads, long budget) {
    this.sort = sort;
    this.reader = sort.job().open();
    this.place = place;
    this.threads = threads;
    this.budget = budget;
  }

  Outcome read(Share share, Workplace own) throws IOException {
    try (Sorter.Runs runs = reader.read(share, own)) {
      while (hold(arranged(runs.next()))) {
        spillExcess();
      }
      return runs.finish();
    }
  }

  /** Only a run that may be merged from memory is worth the copy. */
  private Sorter.@Nullable Run arranged(Sorter.@Nullable Run run) {
    return run == null || !hasRoomFor(run)
        ? run
        : new Sorter.Run(run.rows().arranged(), run.rank());
  }

  private synchronized boolean hasRoomFor(Sorter.Run run) {
    return heldBytes + run.rows().heapBytes() <= budget;
  }

  private synchronized boolean hold(Sorter.@Nullable Run run) {
    if (run != null) {
      held.add(run);
      heldBytes += run.rows().heapBytes();
    }
    return run != null;
  }

  private void spillExcess() throws IOException {
    for (Sorter.Run run = takeToSpill(); run != null; run = takeToSpill()) {
      for (RunChunk chunk : requireNonNull(spiller).cut(run)) {
        collectors.get(chunk.partition()).add(chunk);
      }
    }
  }

  /** Once one run is spilled, all are. */
  private synchronized Sorter.@Nullable Run takeToSpill() throws IOException {
    if (held.isEmpty() || heldBytes <= budget) {
      return null;
    }
    if (spiller == null) {
      List<SortJob.Samples> samples = new ArrayList<>();
      for (Task<SortJob.Samples> sampler : sort.samplers()) {
        samples.add(sampler.run(place));
      }
      Sorter partitioned =
          sort.partition(samples, threads, Math.max(MOST_PARTITIONS, 2 * threads)).open();
      while (collectors.size() < partitioned.partitions()) {
        collectors.add(partitioned.collector(place));
      }
      spiller = partitioned;
    }
    return held.removeLast();
  }

  /** After every share has been read: a task for each partition. */
  synchronized List<Task<Outcome>> merges() {
    List<Task<Outcome>> tasks = new ArrayList<>();
    Sorter spilled = spiller;
    if (spilled == null) {
      List<SortJob.Samples> samples =
          held.stream().map(run -> new SortJob.Samples(run.rows().sample())).toList();
      Sorter sorter = sort.partition(samples, threads, Integer.MAX_VALUE).open();
      IntStream.range(0, sorter.partitions())
          .forEach(i -> tasks.add(own -> sorter.stage(held, i, own)));
    } else {
      for (RunCollector collector : collectors) {
        tasks.add(own -> {
          try (collector) {
            return spilled.stage(collector, own);
          }
        });
      }
    }
    return tasks;
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      collectors.forEach(closer::register);
    }
  }
}
