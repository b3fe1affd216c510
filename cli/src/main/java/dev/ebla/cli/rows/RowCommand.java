package dev.ebla.cli.rows;

import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.text.KeyText;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import picocli.CommandLine.Parameters;

/** A command on one row. */
abstract class RowCommand extends TableCommand {
  @Parameters(
      index = "1",
      paramLabel = "ROW",
      description = "The row key, with \\xNN for any byte. A typed key is PART,PART...")
  private String row = "";

  abstract void run(Table table, TableSchema schema, Bytes key) throws IOException;

  @Override
  protected final void run() throws IOException {
    Table table = table();
    TableSchema schema = table.descriptor().schema();
    Bytes key = new KeyText(schema).parseRow(row);
    Limits.checkRowKey(key.size());
    run(table, schema, key);
  }
}
