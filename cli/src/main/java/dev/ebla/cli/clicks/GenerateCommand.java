package dev.ebla.cli.clicks;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.clicks.ingest.IngestResult;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "generate",
    description = {
      "Fill raw_clicks with invented sessions.",
      "They replace any generated or demo clicks, but never ingested ones."
    },
    footer = "  ebla clicks generate --sessions 1000000 --seed 7")
final class GenerateCommand extends EblaCommand {
  @Option(
      names = "--sessions",
      required = true,
      paramLabel = "N",
      converter = WholeNumbers.FromOne.class,
      description = "How many sessions to make.")
  private int sessions;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The same seed and count give the same clicks. Default: 1.")
  private long seed = 1;

  @Override
  protected void run() throws IOException {
    IngestResult result =
        new Pipeline(client(), console()).load(loader -> loader.generate(sessions, seed));
    console().result(Reports.generated(result));
  }
}
