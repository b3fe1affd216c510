package dev.ebla.cli.tables;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.output.RowPrinter;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla tables}. */
@Command(name = "tables", description = "List the tables.", footer = "  ebla tables --format csv")
public final class TablesCommand extends EblaCommand {
  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    List<String> names = client().admin().tables();
    try (RowPrinter printer = format.open(console(), List.of("table"))) {
      for (String name : names) {
        printer.printRow(name);
      }
    }
  }
}
