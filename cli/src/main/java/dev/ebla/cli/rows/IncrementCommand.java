package dev.ebla.cli.rows;

import dev.ebla.cli.text.ColumnText;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ebla increment}. */
@Command(
    name = "increment",
    description = "Add to a counter, atomically, and print its new value.",
    footer = "  ebla increment pages com.example/ meta:views 5")
public final class IncrementCommand extends RowCommand {
  @Parameters(
      index = "2",
      paramLabel = "FAMILY:QUALIFIER",
      description = "The counter: 8 bytes, or absent for 0.")
  private String column = "";

  @Parameters(
      index = "3",
      arity = "0..1",
      paramLabel = "AMOUNT",
      description = "What to add; it may be negative. Default: 1.")
  private long amount = 1;

  @Override
  void run(Table table, TableSchema schema, Bytes key) throws IOException {
    ColumnText.Place place = new ColumnText(schema).parseColumn(column);
    console()
        .result(Long.toString(table.increment(key, place.family(), place.qualifier(), amount)));
  }
}
