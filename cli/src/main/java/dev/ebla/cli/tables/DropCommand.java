package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import picocli.CommandLine.Command;

/** {@code ebla drop}. */
@Command(
    name = "drop",
    description = "Delete a table. 'ebla undrop' brings it back within three days.",
    footer = "  ebla drop pages")
public final class DropCommand extends TableCommand {
  @Override
  protected void run() {
    client().admin().dropTable(tableName());
  }
}
