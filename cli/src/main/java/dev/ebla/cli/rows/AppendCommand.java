package dev.ebla.cli.rows;

import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.Escapes;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ebla append}. */
@Command(
    name = "append",
    description = "Add to the end of a value, atomically, and print the whole.",
    footer = "  ebla append pages com.example/ meta:tags=,news")
public final class AppendCommand extends RowCommand {
  @Parameters(
      index = "2",
      paramLabel = "FAMILY:QUALIFIER=SUFFIX",
      description = "The column, and what to add.")
  private String cell = "";

  @Override
  void run(Table table, TableSchema schema, Bytes key) throws IOException {
    ColumnText.Assignment suffix = new ColumnText(schema).parseAssignment(cell);
    console()
        .result(
            Escapes.format(table.append(key, suffix.family(), suffix.qualifier(), suffix.value())));
  }
}
