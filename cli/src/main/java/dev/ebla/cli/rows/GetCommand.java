package dev.ebla.cli.rows;

import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla get}. */
@Command(
    name = "get",
    description = "Print the cells of one row, or nothing if it is absent.",
    footer = "  ebla get pages com.example/ --versions 3")
public final class GetCommand extends RowCommand {
  @Mixin private final FilterOptions filter = new FilterOptions();
  @Mixin private final CellOptions cells = new CellOptions();

  /** A scan in pieces, so that the row need not fit in memory. */
  @Override
  void run(Table table, TableSchema schema, Bytes key) throws IOException {
    try (RowScanner row =
        table.scan(RowSet.of(RowRange.row(key)), filter.selection(schema)).inPieces()) {
      if (row.iterator().hasNext()) {
        cells.print(console(), schema, row.iterator());
      }
    }
  }
}
