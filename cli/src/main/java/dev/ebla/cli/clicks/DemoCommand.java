package dev.ebla.cli.clicks;

import static dev.ebla.clicks.summary.Measure.BYTES;
import static dev.ebla.clicks.summary.Measure.HITS;
import static dev.ebla.clicks.summary.Measure.SESSIONS;
import static dev.ebla.clicks.summary.Measure.VISITORS;

import dev.ebla.cli.clicks.Pipeline.SummaryEngine;
import dev.ebla.cli.command.ClusterChoice;
import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.files.Engines;
import dev.ebla.cli.output.Format;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.clicks.ingest.IngestResult;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.summary.ClickSummary;
import dev.ebla.clicks.summary.DaySummary;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The whole pipeline in one command. */
@Command(
    name = "demo",
    description = {
      "Run the main job: access logs to raw_clicks to click_summary.",
      "It replaces the clicks of an earlier demo, and refuses to run where clicks were ingested."
    },
    footer = {"  ebla demo", "  ebla demo /var/log/nginx/access.log"})
public final class DemoCommand extends EblaCommand {
  private static final List<String> COLUMNS =
      List.of("site", "day", "sessions", "visitors", "hits", "bytes");

  @Parameters(
      paramLabel = "ACCESS_LOG",
      description = "A log in the Common or Combined format. Default: generated clicks.")
  private List<String> files = List.of();

  @Mixin private FormatOption format = new FormatOption();

  @Override
  protected boolean createsDefaultCluster() {
    return true;
  }

  @Override
  protected void run() throws Exception {
    List<AccessLog> logs = Pipeline.logs(console(), files, null);
    Pipeline pipeline = new Pipeline(client(), console());
    IngestResult loaded = pipeline.load(Engines.Name.LOCAL, loader -> loader.demo(logs));
    console().note(logs.isEmpty() ? Reports.generated(loaded) : Reports.ingested(loaded));
    pipeline.summarize(SummaryEngine.MAPREDUCE, true);
    try (RowPrinter rows = format.open(console(), COLUMNS)) {
      for (DaySummary day : ClickSummary.read(client())) {
        rows.printRow(
            day.site(),
            day.day(),
            day.get(SESSIONS),
            day.get(VISITORS),
            day.get(HITS),
            day.get(BYTES));
      }
    }
    Path folder =
        cluster() instanceof ClusterChoice.Directory own ? own.path() : console().workingFolder();
    Path report = folder.resolve("ebla-demo.html");
    pipeline.writeReport(report);
    String totals = pipeline.totals();
    if (format.format() == Format.TABLE) {
      console().result("\n" + totals + "\nReport: " + report);
    } else {
      console().note(totals);
      console().note("Report: " + report);
    }
  }
}
