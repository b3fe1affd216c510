package dev.ebla.bulkload.engine;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.bulkload.stage.Share;
import dev.ebla.bulkload.stage.Sort;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.bulkload.stage.Workplace;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import javax.security.auth.Subject;
import org.apache.hadoop.conf.Configuration;

/** Runs a load on this process's cores, and sorts what does not fit the heap on its disk. */
public final class LocalEngine implements Engine {
  /** What a task needs for its input, its buffer and the file that it writes. */
  private static final long HEAP_PER_THREAD = 192 << 20;

  private final int threads;
  private final Path folder;
  private final long bufferBytes;
  private final long heldBytes;

  /** With every core that the heap has room for, and the JVM's temporary folder. */
  public LocalEngine() {
    this(Path.of(System.getProperty("java.io.tmpdir")));
  }

  /**
   * @param folder where there is room for about twice the input, uncompressed
   */
  public LocalEngine(Path folder) {
    long heap = Runtime.getRuntime().maxMemory();
    this.threads =
        (int)
            Math.max(
                1, Math.min(Runtime.getRuntime().availableProcessors(), heap / HEAP_PER_THREAD));
    this.folder = folder;
    this.bufferBytes = Workplace.memoryFor(threads);
    this.heldBytes =
        Math.max(heap / 16, heap * 2 / 3 - threads * (HEAP_PER_THREAD + 2 * bufferBytes));
  }

  /**
   * @param memoryBytes the most that a thread sorts at once, and the most that is kept in memory
   *     once it is sorted
   */
  public LocalEngine(Path folder, int threads, long memoryBytes) {
    this.threads = threads;
    this.folder = folder;
    this.bufferBytes = memoryBytes;
    this.heldBytes = memoryBytes;
  }

  @Override
  public int parallelism() {
    return threads;
  }

  /** A failure stops the tasks after it, so the one that is told is the first in the input. */
  @Override
  public <R extends Serializable> List<R> run(List<Task<R>> tasks, Configuration conf, Meter meter)
      throws IOException {
    AtomicInteger firstFailed = new AtomicInteger(Integer.MAX_VALUE);
    Subject user = Subject.current(); // New threads do not inherit the user of a doAs.
    ExecutorService pool =
        Executors.newFixedThreadPool(
            threads,
            new ThreadFactoryBuilder().setNameFormat("ebla-load-%d").setDaemon(true).build());
    try {
      List<Future<R>> futures = new ArrayList<>();
      for (Task<R> task : tasks) {
        int number = futures.size();
        Meter stopping =
            (bytes, records) -> {
              if (firstFailed.get() < number) {
                throw new CancellationException();
              }
              meter.add(bytes, records);
            };
        Callable<R> work = () -> runOne(task, place(conf, stopping), number, firstFailed);
        futures.add(pool.submit(() -> Subject.callAs(user, work)));
      }
      List<R> results = new ArrayList<>();
      for (Future<R> future : futures) {
        results.add(future.get());
      }
      return results;
    } catch (InterruptedException e) {
      throw JobFailures.interrupted();
    } catch (ExecutionException e) {
      Throwable thrown = requireNonNullElse(e.getCause(), e);
      Throwable cause =
          thrown instanceof CompletionException ? requireNonNullElse(thrown.getCause(), e) : thrown;
      Throwables.throwIfUnchecked(cause);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      throw new IOException(cause);
    } finally {
      // No task may write on while its folders are being removed.
      firstFailed.set(-1);
      pool.shutdown();
      Uninterruptibles.awaitTerminationUninterruptibly(pool);
    }
  }

  private static <R extends Serializable> R runOne(
      Task<R> task, Workplace place, int number, AtomicInteger firstFailed) throws IOException {
    boolean done = false;
    try {
      place.meter().add(0, 0);
      R result = task.run(place);
      done = true;
      return result;
    } finally {
      if (!done) {
        firstFailed.accumulateAndGet(number, Math::min);
      }
    }
  }

  private Workplace place(Configuration conf, Meter meter) {
    return new Workplace(conf, folder, bufferBytes, meter);
  }

  @Override
  public Outcome sort(Sort sort, Configuration conf, Stages stages) throws IOException {
    try (LocalRuns runs =
        new LocalRuns(sort, place(conf, (bytes, records) -> {}), threads, heldBytes)) {
      List<Task<Outcome>> reads =
          sort.shares().stream()
              .<Task<Outcome>>map(share -> place -> runs.read(share, place))
              .toList();
      Outcome read =
          Outcome.sum(run(reads, conf, stages.begin("sorting", Share.bytesOf(sort.shares()))));
      Meter writing = stages.begin("writing", read.records() - read.rejected());
      return Outcome.sum(List.of(read, Outcome.sum(run(runs.merges(), conf, writing))));
    }
  }
}
