package dev.ebla.cli.clicks;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.EblaCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "Write click_summary as one HTML page, which needs no network.",
    footer = "  ebla clicks report --out traffic.html")
final class ReportCommand extends EblaCommand {
  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE.html",
      description = "The page to write, or to replace.")
  private Path out = Path.of("");

  @Override
  protected void run() throws IOException {
    Path file = console().workingFolder().resolve(out);
    if (Files.isDirectory(file) || !Files.isDirectory(file.resolveSibling("."))) {
      throw new CommandException("cannot write " + file + "; name a file in a folder that exists");
    }
    new Pipeline(client(), console()).writeReport(file);
    console().result("Report: " + file);
  }
}
