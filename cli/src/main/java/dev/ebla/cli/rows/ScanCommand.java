package dev.ebla.cli.rows;

import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.cli.text.KeyText;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ebla scan}. */
@Command(
    name = "scan",
    description = "Print the cells of a range of rows, in key order.",
    footer = "  ebla scan pages --prefix com.example/ --limit 10 --format json")
public final class ScanCommand extends TableCommand {
  @Option(names = "--prefix", paramLabel = "P", description = "Only keys that start with this.")
  private String prefix = "";

  @Option(names = "--start", paramLabel = "K", description = "The first key.")
  private @Nullable String start;

  @Option(names = "--end", paramLabel = "K", description = "The key to stop before.")
  private @Nullable String end;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = WholeNumbers.FromZero.class,
      description = "The most rows to print.")
  private long limit = Long.MAX_VALUE;

  @Mixin private final CellOptions cells = new CellOptions();

  @Override
  protected void run() throws IOException {
    Table table = table();
    TableSchema schema = table.descriptor().schema();
    KeyText keys = new KeyText(schema);
    RowRange range =
        new RowRange(
                start == null ? Bytes.EMPTY : keys.parseBound(start),
                end == null ? null : keys.parseBound(end))
            .intersect(RowRange.prefix(keys.parsePrefix(prefix)));
    try (RowScanner rows = table.scan(RowSet.of(range), cells.selection(), limit)) {
      cells.print(console(), schema, rows.iterator());
    }
  }
}
