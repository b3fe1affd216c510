package dev.ebla.cli.clicks;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.output.Format;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.clicks.ingest.IngestResult;
import dev.ebla.clicks.log.AccessLog;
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
  private List<Path> files = List.of();

  @Mixin private FormatOption format = new FormatOption();

  @Override
  protected boolean createsDefaultCluster() {
    return true;
  }

  @Override
  protected void run() throws Exception {
    List<AccessLog> logs = Pipeline.logs(console(), files, null);
    Pipeline pipeline = new Pipeline(client(), console());
    IngestResult loaded = pipeline.load(loader -> loader.demo(logs));
    console().note(logs.isEmpty() ? Reports.generated(loaded) : Reports.ingested(loaded));
    List<DaySummary> days = pipeline.summarize(Engine.MAPREDUCE);
    try (RowPrinter rows = format.open(console(), COLUMNS)) {
      for (DaySummary day : days) {
        rows.printRow(
            day.site(), day.day(), day.sessions(), day.visitors(), day.hits(), day.bytes());
      }
    }
    if (format.format() == Format.TABLE) {
      console().result("\n" + Reports.totals(days));
    } else {
      console().note(Reports.totals(days));
    }
  }
}
