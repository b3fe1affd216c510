package dev.ebla.cli.rows;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ebla set}. */
@Command(
    name = "set",
    description = "Write cells of one row, atomically.",
    footer = {
      "  ebla set pages com.example/ meta:title=Example meta:lang=en",
      "  ebla set visits example.com,2025-01-31T12:00:00Z hits=42"
    })
public final class SetCommand extends RowCommand {
  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "FAMILY:QUALIFIER=VALUE",
      description = "A cell, with \\xNN for any byte. A typed column also goes by its name.")
  private List<String> cells = new ArrayList<>();

  @Option(
      names = "--timestamp",
      paramLabel = "MICROS",
      converter = WholeNumbers.FromZero.class,
      description = "The cells' time, in microseconds since 1970. Default: the server's clock.")
  private long timestamp = Mutation.SERVER_TIME;

  @Override
  void run(Table table, TableSchema schema, Bytes key) {
    ColumnText columns = new ColumnText(schema);
    RowMutation.Builder mutation = RowMutation.builder(key);
    for (String cell : cells) {
      int equals = cell.indexOf('=');
      if (equals < 0) {
        throw new CommandException("'" + cell + "' has no value; write FAMILY:QUALIFIER=VALUE");
      }
      ColumnText.Place place = columns.parseColumn(cell.substring(0, equals));
      Bytes value = columns.parseValue(place, cell.substring(equals + 1));
      mutation.set(place.family(), place.qualifier(), timestamp, value);
    }
    table.mutate(mutation.build());
  }
}
