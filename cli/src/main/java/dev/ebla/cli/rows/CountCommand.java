package dev.ebla.cli.rows;

import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.output.Format;
import dev.ebla.cli.output.RowPrinter;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla count}. */
@Command(name = "count", description = "Print the number of rows.", footer = "  ebla count pages")
public final class CountCommand extends TableCommand {
  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    long rows = table().count();
    if (format.format() == Format.TABLE) {
      console().result(Long.toString(rows));
      return;
    }
    try (RowPrinter printer = format.open(console(), List.of("rows"))) {
      printer.printRow(rows);
    }
  }
}
