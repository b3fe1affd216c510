package dev.ebla.cli.rows;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.Micros;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.TableSchema;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ebla delete}. */
@Command(
    name = "delete",
    description = "Delete a row, one of its families or columns, or some versions.",
    footer = "  ebla delete pages com.example/ meta:title")
public final class DeleteCommand extends RowCommand {
  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "FAMILY[:QUALIFIER]",
      description = "What to delete; a typed column also goes by its name. Default: the row.")
  private @Nullable String part;

  @Option(
      names = "--timestamp",
      paramLabel = "MICROS",
      converter = Micros.class,
      description = "Delete only the column's version with this timestamp.")
  private @Nullable Long timestamp;

  @Mixin private final TimeOptions times = new TimeOptions();
  @Mixin private final ConditionOptions condition = new ConditionOptions();

  @Override
  void run(Table table, TableSchema schema, Bytes key) {
    condition.apply(table, RowMutation.builder(key).add(deletion(schema)).build());
  }

  private Mutation deletion(TableSchema schema) {
    ColumnText.Place column = part == null ? null : new ColumnText(schema).findColumn(part);
    if (column == null) {
      if (timestamp != null || times.isGiven()) {
        throw new CommandException(
            "--timestamp, --since and --until pick versions of one column; name the column");
      }
      return part == null
          ? new Mutation.DeleteRow()
          : new Mutation.DeleteFamily(schema.family(part).name());
    }
    if (schema.families().stream().anyMatch(family -> family.name().equals(part))) {
      throw new CommandException(
          "'" + part + "' names both a family and a column; write FAMILY:QUALIFIER");
    }
    if (timestamp != null && times.isGiven()) {
      throw new CommandException("give --timestamp or a range of times, not both");
    }
    Filter.TimeRange range =
        timestamp == null ? times.range() : new Filter.TimeRange(timestamp, timestamp + 1);
    return new Mutation.DeleteCells(column.family(), column.qualifier(), range.from(), range.to());
  }
}
