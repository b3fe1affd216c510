package dev.ebla.cli.clicks;

import dev.ebla.cli.clicks.Pipeline.SummaryEngine;
import dev.ebla.cli.command.EblaCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "summarize",
    description = "Bring click_summary up to date, atomically, and print the totals.",
    footer = "  ebla clicks summarize --engine spark")
final class SummarizeCommand extends EblaCommand {
  @Option(
      names = "--engine",
      paramLabel = "spark|mapreduce",
      description =
          "Both give the same summary. Default: none for a small update, or else mapreduce.")
  private @Nullable SummaryEngine engine;

  @Option(
      names = "--full",
      description = "Rebuild every day, not only those whose clicks have changed.")
  private boolean full;

  @Override
  protected void run() throws Exception {
    Pipeline pipeline = new Pipeline(client(), console());
    console().note(Reports.summarized(pipeline.summarize(engine, full)));
    console().result(pipeline.totals());
  }
}
