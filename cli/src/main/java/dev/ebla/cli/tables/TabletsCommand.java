package dev.ebla.cli.tables;

import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.cli.text.KeyText;
import dev.ebla.client.TabletEvent;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ebla tablets}. */
@Command(
    name = "tablets",
    description = "List a table's tablets and their servers.",
    footer = "  ebla tablets pages")
public final class TabletsCommand extends TableCommand {
  @Mixin private final FormatOption format = new FormatOption();

  @Option(names = "--events", description = "Print each tablet's event log instead.")
  private boolean events;

  @Override
  protected void run() throws IOException {
    KeyText keys = new KeyText(table().descriptor().schema());
    if (events) {
      printEvents(keys);
    } else {
      printServers(keys);
    }
  }

  private void printServers(KeyText keys) throws IOException {
    List<TabletLocation> tablets = client().admin().tablets(tableName());
    try (RowPrinter printer = format.open(console(), List.of("start", "end", "server"))) {
      for (TabletLocation tablet : tablets) {
        RowRange range = tablet.range();
        printer.printRow(show(keys, range.start()), show(keys, range.end()), tablet.server());
      }
    }
  }

  private void printEvents(KeyText keys) throws IOException {
    List<TabletEvent> log = client().admin().events(tableName());
    try (RowPrinter printer =
        format.open(console(), List.of("start", "end", "time", "event", "detail"))) {
      for (TabletEvent event : log) {
        RowRange range = event.tablet();
        printer.printRow(
            show(keys, range.start()),
            show(keys, range.end()),
            event.time(),
            event.kind(),
            event.detail());
      }
    }
  }

  private static @Nullable Object show(KeyText keys, @Nullable Bytes bound) {
    return bound == null || bound.isEmpty() ? null : keys.showBound(bound);
  }
}
