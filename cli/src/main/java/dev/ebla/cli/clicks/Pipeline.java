package dev.ebla.cli.clicks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.ebla.cli.command.Console;
import dev.ebla.cli.output.Progress;
import dev.ebla.cli.sql.LocalSpark;
import dev.ebla.cli.sql.TaskProgress;
import dev.ebla.clicks.ingest.ClickLoader;
import dev.ebla.clicks.ingest.IngestResult;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.summary.ClickSummary;
import dev.ebla.clicks.summary.DaySummary;
import dev.ebla.clicks.summary.MapReduceSummary;
import dev.ebla.clicks.summary.SparkSummary;
import dev.ebla.client.EblaClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Runs the pipeline's steps in this process, with progress bars. */
record Pipeline(EblaClient client, Console console) {
  interface Load {
    IngestResult using(ClickLoader loader) throws IOException;
  }

  /** Fails at once if a file is missing. */
  static List<AccessLog> logs(Console console, List<Path> files, @Nullable String site) {
    return files.stream()
        .map(file -> new AccessLog(console.workingFolder().resolve(file), site))
        .toList();
  }

  IngestResult load(Load load) throws IOException {
    try (StageBars bars = new StageBars(console)) {
      IngestResult result = load.using(new ClickLoader(client, new Configuration(), bars));
      bars.finishStage();
      return result;
    }
  }

  List<DaySummary> summarize(Engine engine) throws Exception {
    ClickSummary.prepare(client); // Any refusal comes before an engine's slow start.
    if (engine == Engine.SPARK) {
      summarizeOnSpark();
    } else {
      summarizeOnMapReduce();
    }
    return ClickSummary.read(client);
  }

  @SuppressWarnings("try") // The tracker works by listening.
  private void summarizeOnSpark() throws Exception {
    try (Progress bar = console.progress("Summarizing", -1);
        LocalSpark spark = new LocalSpark(client.address());
        TaskProgress tracker = spark.track(bar)) {
      SparkSummary.run(client, spark.session());
    }
  }

  private void summarizeOnMapReduce() throws Exception {
    Path scratch = Files.createTempDirectory("ebla-mapreduce-");
    Configuration hadoop = new Configuration();
    hadoop.set("mapreduce.framework.name", "local");
    hadoop.set("mapreduce.cluster.local.dir", scratch.resolve("local").toString());
    hadoop.set("mapreduce.jobtracker.staging.root.dir", scratch.resolve("staging").toString());
    hadoop.setInt("mapreduce.local.map.tasks.maximum", Runtime.getRuntime().availableProcessors());
    hadoop.setInt("mapreduce.task.io.sort.mb", 16);
    hadoop.setInt("mapreduce.client.completion.pollinterval", 20);
    try (StageBars bars = new StageBars(console)) {
      MapReduceSummary.run(client, hadoop, bars);
      bars.finishStage();
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
