package dev.ebla.cli.rows;

import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.Micros;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
      converter = Micros.class,
      description = "The cells' time: microseconds, or ISO 8601. Default: the server's clock.")
  private long timestamp = Mutation.SERVER_TIME;

  @Mixin private final ConditionOptions condition = new ConditionOptions();

  @Override
  void run(Table table, TableSchema schema, Bytes key) {
    ColumnText columns = new ColumnText(schema);
    RowMutation.Builder mutation = RowMutation.builder(key);
    for (String text : cells) {
      ColumnText.Assignment cell = columns.parseAssignment(text);
      mutation.set(cell.family(), cell.qualifier(), timestamp, cell.value());
    }
    condition.apply(table, mutation.build());
  }
}
