package dev.ebla.cli.clicks;

import com.google.common.io.Closer;
import dev.ebla.bulkload.engine.Engine;
import dev.ebla.cli.command.Console;
import dev.ebla.cli.files.Engines;
import dev.ebla.cli.output.Progress;
import dev.ebla.cli.sql.LocalSpark;
import dev.ebla.cli.sql.TaskProgress;
import dev.ebla.clicks.ingest.ClickLoader;
import dev.ebla.clicks.ingest.IngestResult;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.report.Report;
import dev.ebla.clicks.summary.ClickSummary;
import dev.ebla.clicks.summary.MapReduceSummary;
import dev.ebla.clicks.summary.Plan;
import dev.ebla.clicks.summary.SmallSummary;
import dev.ebla.clicks.summary.SparkSummary;
import dev.ebla.clicks.summary.Summarizer;
import dev.ebla.clicks.summary.SummaryJob;
import dev.ebla.client.EblaClient;
import dev.ebla.mapreduce.JobJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/** Runs the pipeline's steps in this process, with progress bars. */
record Pipeline(EblaClient client, Console console) {
  enum SummaryEngine {
    SPARK,
    MAPREDUCE
  }

  interface Load {
    IngestResult using(ClickLoader loader) throws IOException;
  }

  /** Fails at once if a local file is missing. */
  static List<AccessLog> logs(Console console, List<String> files, @Nullable String site) {
    return files.stream()
        .map(file ->
            file.matches("\\w+://.*")
                ? new AccessLog(new org.apache.hadoop.fs.Path(file).toUri(), site)
                : new AccessLog(console.workingFolder().resolve(file), site))
        .toList();
  }

  IngestResult load(Engines.Name name, Load load) throws IOException {
    try (Closer closer = Closer.create();
        StageBars bars = new StageBars(console)) {
      Job carrier = Job.getInstance(Engines.configuration(name, closer));
      JobJars.send(carrier, ClickLoader.class);
      Engine engine = Engines.start(name, Path.of(System.getProperty("java.io.tmpdir")), closer);
      IngestResult result =
          load.using(new ClickLoader(client, engine, carrier.getConfiguration(), bars));
      bars.finishStage();
      return result;
    }
  }

  /** An engine starts only if there is work for it; with none named, only if there is much. */
  Summarizer.Result summarize(@Nullable SummaryEngine engine, boolean full) throws IOException {
    try (StageBars bars = new StageBars(console)) {
      Configuration hadoop = new Configuration();
      SummaryJob mapReduce = plan -> onMapReduce(plan, bars);
      SummaryJob job =
          switch (engine) {
            case SPARK -> plan -> onSpark(plan, bars);
            case MAPREDUCE -> mapReduce;
            case null -> new SmallSummary(client, hadoop, bars, mapReduce);
          };
      Summarizer.Result result = new Summarizer(client, hadoop, bars).run(job, full);
      bars.finishStage();
      return result;
    }
  }

  String totals() {
    Totals totals = new Totals();
    ClickSummary.forEach(client, totals::add);
    return totals.toString();
  }

  void writeReport(Path file) throws IOException {
    Report report = new Report();
    ClickSummary.forEach(client, report::add);
    Files.writeString(file, report.toHtml());
  }

  @SuppressWarnings("try") // The tracker works by listening.
  private void onSpark(Plan plan, StageBars bars) throws IOException {
    bars.finishStage();
    try (Progress bar = console.progress("Summarizing", -1);
        LocalSpark spark = new LocalSpark(client.address());
        TaskProgress tracker = spark.track(bar)) {
      new SparkSummary(client.address(), spark.session()).run(plan);
    } catch (TimeoutException e) {
      throw new IOException("Spark's listeners are stuck", e);
    }
  }

  private void onMapReduce(Plan plan, StageBars bars) throws IOException {
    try (Closer closer = Closer.create()) {
      Configuration hadoop = Engines.configuration(Engines.Name.MAPREDUCE, closer);
      new MapReduceSummary(client.address(), hadoop, bars).run(plan);
    }
  }
}
