package dev.ebla.cli.clicks;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.cli.files.Engines;
import dev.ebla.clicks.ingest.IngestResult;
import java.io.IOException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--add-day",
      paramLabel = "YYYY-MM-DD",
      description = "Put all the sessions on this day, and keep those generated before.")
  private @Nullable LocalDate day;

  @Override
  protected void run() throws IOException {
    IngestResult result =
        new Pipeline(client(), console())
            .load(
                Engines.Name.LOCAL,
                loader ->
                    day == null
                        ? loader.generate(sessions, seed)
                        : loader.generateDay(day, sessions, seed));
    console().result(Reports.generated(result));
  }
}
