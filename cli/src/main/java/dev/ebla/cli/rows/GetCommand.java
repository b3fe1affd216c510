package dev.ebla.cli.rows;

import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla get}. */
@Command(
    name = "get",
    description = "Print the cells of one row, or nothing if it is absent.",
    footer = "  ebla get pages com.example/ --versions 3")
public final class GetCommand extends RowCommand {
  @Mixin private final CellOptions cells = new CellOptions();

  @Override
  void run(Table table, TableSchema schema, Bytes key) throws IOException {
    Optional<Row> row = table.get(key, cells.selection());
    if (row.isPresent()) {
      cells.print(console(), schema, row.stream().iterator());
    }
  }
}
