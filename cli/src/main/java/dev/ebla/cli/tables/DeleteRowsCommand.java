package dev.ebla.cli.tables;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.TableCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ebla delete-rows}. */
@Command(
    name = "delete-rows",
    description =
        "Delete a range of rows at once. An automatic snapshot keeps them for three days.",
    footer = "  ebla delete-rows pages --prefix com.example/")
public final class DeleteRowsCommand extends TableCommand {
  @Mixin private final RangeOptions range = new RangeOptions();

  @Option(names = "--all", description = "Every row.")
  private boolean all;

  @Override
  protected void run() {
    if (all == range.isGiven()) {
      throw new CommandException("give either a --prefix, --start or --end, or else --all");
    }
    client().admin().deleteRows(tableName(), range.rows(table().descriptor().schema()));
  }
}
