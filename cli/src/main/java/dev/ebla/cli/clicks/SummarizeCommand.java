package dev.ebla.cli.clicks;

import dev.ebla.cli.command.EblaCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "summarize",
    description = "Rebuild click_summary from raw_clicks, atomically, and print the totals.",
    footer = "  ebla clicks summarize --engine spark")
final class SummarizeCommand extends EblaCommand {
  @Option(
      names = "--engine",
      paramLabel = "spark|mapreduce",
      description = "Both give the same summary. Default: mapreduce, which starts sooner.")
  private Engine engine = Engine.MAPREDUCE;

  @Option(names = "--full", description = "Rebuild every day, which is also the default.")
  @SuppressWarnings("UnusedVariable")
  private boolean full;

  @Override
  protected void run() throws Exception {
    console().result(Reports.totals(new Pipeline(client(), console()).summarize(engine)));
  }
}
