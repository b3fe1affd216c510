package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import picocli.CommandLine.Command;

/** {@code ebla drop}. */
@Command(name = "drop", description = "Delete a table and its rows.", footer = "  ebla drop pages")
public final class DropCommand extends TableCommand {
  @Override
  protected void run() {
    client().admin().dropTable(tableName());
  }
}
