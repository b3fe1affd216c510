package dev.ebla.benchmarks.batch;

import dev.ebla.benchmarks.batch.BatchStore.Reader;
import dev.ebla.benchmarks.input.Input;
import dev.ebla.benchmarks.input.InputFiles;
import dev.ebla.benchmarks.input.Query;
import dev.ebla.benchmarks.trial.Measurement.Unit;
import dev.ebla.benchmarks.trial.Timer;
import dev.ebla.benchmarks.trial.Trial;
import dev.ebla.benchmarks.trial.Trial.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Times a store's loads and queries, and checks every answer against the input's. */
public final class BatchBenchmark {
  /** A query that has had this many runs and this much time is slow enough to be steady. */
  private static final int ENOUGH_SLOW_REPEATS = 3;

  private static final int ENOUGH_SECONDS = 30;

  private final Trial trial;
  private final Input input;
  private final InputFiles files;
  private final BatchStore store;

  public BatchBenchmark(Trial trial, SparkSession spark, Input input, BatchStore store)
      throws IOException {
    this.trial = trial;
    this.input = input;
    this.files = new InputFiles(spark, input);
    this.store = store;
  }

  public void run() throws Exception {
    String prefix = trial.task().name().toLowerCase(Locale.ROOT) + "_";
    String table = prefix + "warm";
    store.create(table);
    store.load(files.quarter(), table);
    List<Double> loads = new ArrayList<>();
    while (loads.size() < trial.effort().loads()) {
      table = prefix + loads.size();
      store.create(table);
      Timer timer = Timer.start();
      store.load(files.all(), table);
      loads.add(timer.seconds());
    }
    double megabytes = store.storedBytes(table) / 1e6;

    List<Reader> readers = store.readers(table);
    for (Reader reader : readers.subList(loadsOnly() ? readers.size() - 1 : 0, readers.size())) {
      report(reader, "Load", Unit.SECONDS, loads);
      time(reader, input.checksum());
      if (loadsOnly()) {
        reportColumns(reader, store.bytesByColumn(table));
      } else {
        warmUp(reader);
        for (Query query : input.queries()) {
          report(reader, query.name(), Unit.SECONDS, repeat(reader, query));
        }
      }
      report(reader, "Stored", Unit.MEGABYTES, List.of(megabytes));
    }
  }

  private boolean loadsOnly() {
    return trial.task() == Task.LOADS || trial.task() == Task.LOCAL_LOADS;
  }

  private void reportColumns(Reader reader, Map<String, Long> bytes) throws IOException {
    for (String column : input.schema().fieldNames()) {
      Long size = bytes.get(column);
      if (size != null) {
        trial.report(
            "size by column", reader.variant(), column, Unit.KILOBYTES, List.of(size / 1e3));
      }
    }
  }

  /** The queries take turns, so that none meets code that was compiled for another alone. */
  private void warmUp(Reader reader) throws Exception {
    Timer timer = Timer.start();
    while (timer.seconds() < trial.effort().warmUpSeconds()) {
      for (Query query : input.queries()) {
        time(reader, query);
      }
    }
  }

  private List<Double> repeat(Reader reader, Query query) throws Exception {
    List<Double> seconds = new ArrayList<>();
    Timer timer = Timer.start();
    while (seconds.size() < trial.effort().repeats()
        && (seconds.size() < ENOUGH_SLOW_REPEATS || timer.seconds() < ENOUGH_SECONDS)) {
      seconds.add(time(reader, query));
    }
    return seconds;
  }

  private double time(Reader reader, Query query) throws Exception {
    Timer timer = Timer.start();
    files.check(query, reader.source().open(query));
    return timer.seconds();
  }

  private void report(Reader reader, String metric, Unit unit, List<Double> samples)
      throws IOException {
    String only = loadsOnly() ? ", loads alone" : "";
    trial.report(input.title(trial.effort()) + only, reader.variant(), metric, unit, samples);
  }
}
