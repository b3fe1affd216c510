package dev.ebla.cli.rows;

import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ebla scan}. */
@Command(
    name = "scan",
    description = "Print the cells of a range of rows, in key order.",
    footer = {
      "  ebla scan pages --prefix com.example/ --limit 10 --format json",
      "  ebla scan pages --where meta:lang=en --column meta:title --as-of 2025-01-31"
    })
public final class ScanCommand extends TableCommand {
  @Mixin private final KeyOptions range = new KeyOptions();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = WholeNumbers.FromZero.class,
      description = "The most rows to print.")
  private long limit = Long.MAX_VALUE;

  @Option(names = "--reversed", description = "Print the last row first.")
  private boolean reversed;

  @Mixin private final FilterOptions filter = new FilterOptions();
  @Mixin private final CellOptions cells = new CellOptions();

  @Override
  protected void run() throws IOException {
    Table table = table();
    TableSchema schema = table.descriptor().schema();
    RowSet keys = range.rows(schema);
    Selection selection = range.narrow(schema, filter.selection(schema));
    try (RowScanner rows =
        reversed
            ? table.scanReversed(keys, selection, limit)
            : table.scan(keys, selection, limit)) {
      Iterator<Row> pieces = rows.inPieces().iterator();
      // A scan that is refused prints nothing, not even a header.
      cells.print(console(), schema, pieces.hasNext() ? pieces : Collections.emptyIterator());
    }
  }
}
