package dev.ebla.cli.rows;

import dev.ebla.cli.command.Console;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.KeyText;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Mixin;

/** How {@code get} and {@code scan} print cells. */
final class CellOptions {
  private static final List<String> COLUMNS =
      List.of("row", "family", "qualifier", "timestamp", "value");

  @Mixin private final FormatOption format = new FormatOption();

  /** A line for each cell. A typed row whose columns are all null gets one with its key alone. */
  void print(Console console, TableSchema schema, Iterator<Row> rows) throws IOException {
    KeyText keys = new KeyText(schema);
    ColumnText columns = new ColumnText(schema);
    try (RowPrinter printer = format.open(console, COLUMNS)) {
      while (rows.hasNext()) {
        Row row = rows.next();
        Object key = keys.showRow(row.key());
        if (row.cells().isEmpty()) {
          printer.printRow(key, null, null, null, null);
        }
        for (Cell cell : row.cells()) {
          printer.printRow(
              key, cell.family(), cell.qualifier(), cell.timestamp(), columns.showValue(cell));
        }
      }
    }
  }
}
