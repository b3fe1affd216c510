package dev.ebla.cli.tables;

import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.cli.text.KeyText;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla tablets}. */
@Command(
    name = "tablets",
    description = "List a table's tablets and their servers.",
    footer = "  ebla tablets pages")
public final class TabletsCommand extends TableCommand {
  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    KeyText keys = new KeyText(table().descriptor().schema());
    List<TabletLocation> tablets = client().admin().tablets(tableName());
    try (RowPrinter printer = format.open(console(), List.of("start", "end", "server"))) {
      for (TabletLocation tablet : tablets) {
        Bytes start = tablet.range().start();
        Bytes end = tablet.range().end();
        printer.printRow(
            start.isEmpty() ? null : keys.showBound(start),
            end == null ? null : keys.showBound(end),
            tablet.server());
      }
    }
  }
}
