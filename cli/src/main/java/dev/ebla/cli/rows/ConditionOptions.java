package dev.ebla.cli.rows;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.client.Table;
import dev.ebla.model.RowCheck;
import dev.ebla.model.RowMutation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What makes {@code set} and {@code delete} conditional. */
final class ConditionOptions {
  @Option(
      names = "--if",
      paramLabel = "F:Q=VALUE",
      description = "Fail, and change nothing, unless this is the column's newest value.")
  private @Nullable String value;

  @Option(
      names = "--if-absent",
      paramLabel = "F:Q",
      description = "Fail, and change nothing, if the column has a value.")
  private @Nullable String absent;

  void apply(Table table, RowMutation mutation) {
    ColumnText columns = new ColumnText(table.descriptor().schema());
    if (value != null && absent != null) {
      throw new CommandException("give --if or --if-absent, not both");
    } else if (value != null) {
      ColumnText.Assignment wanted = columns.parseAssignment(value);
      if (!table.checkAndMutate(
          RowCheck.hasValue(wanted.family(), wanted.qualifier(), wanted.value()), mutation)) {
        throw new CommandException("the row does not have " + value + ", so nothing was changed");
      }
    } else if (absent != null) {
      ColumnText.Place place = columns.parseColumn(absent);
      if (!table.checkAndMutate(RowCheck.lacks(place.family(), place.qualifier()), mutation)) {
        throw new CommandException(absent + " has a value, so nothing was changed");
      }
    } else {
      table.mutate(mutation);
    }
  }
}
