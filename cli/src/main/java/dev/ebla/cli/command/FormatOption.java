package dev.ebla.cli.command;

import dev.ebla.cli.output.Format;
import dev.ebla.cli.output.RowPrinter;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --format} option, for the commands that print rows. */
public final class FormatOption {
  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "How to print rows. Default: table.")
  private Format format = Format.TABLE;

  public Format format() {
    return format;
  }

  /** Starts printing rows with these columns on standard output. */
  public RowPrinter open(Console console, List<String> columns) {
    return format.open(console.out(), columns);
  }
}
