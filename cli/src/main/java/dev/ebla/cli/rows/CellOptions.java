package dev.ebla.cli.rows;

import dev.ebla.cli.command.Console;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.KeyText;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which cells {@code get} and {@code scan} print, and how. */
final class CellOptions {
  private static final List<String> COLUMNS =
      List.of("row", "family", "qualifier", "timestamp", "value");

  @Option(
      names = "--versions",
      paramLabel = "N",
      converter = WholeNumbers.FromOne.class,
      description = "How many versions of each column to print, newest first. Default: 1.")
  private int versions = 1;

  @Mixin private final FormatOption format = new FormatOption();

  Selection selection() {
    return Selection.NEWEST.withVersions(versions);
  }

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
