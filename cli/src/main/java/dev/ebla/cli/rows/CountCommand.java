package dev.ebla.cli.rows;

import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.output.Format;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.client.Table;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla count}. */
@Command(
    name = "count",
    description = "Print the number of rows, or of those that a scan would print.",
    footer = {"  ebla count pages", "  ebla count pages --where meta:lang=en"})
public final class CountCommand extends TableCommand {
  @Mixin private final KeyOptions range = new KeyOptions();
  @Mixin private final FilterOptions filter = new FilterOptions();
  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    Table table = table();
    TableSchema schema = table.descriptor().schema();
    long rows = table.count(range.rows(schema), range.narrow(schema, filter.selection(schema)));
    if (format.format() == Format.TABLE) {
      console().result(Long.toString(rows));
      return;
    }
    try (RowPrinter printer = format.open(console(), List.of("rows"))) {
      printer.printRow(rows);
    }
  }
}
