package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import picocli.CommandLine.Command;

/** {@code ebla undrop}. */
@Command(
    name = "undrop",
    description = "Bring back the table that was last dropped under a name.",
    footer = "  ebla undrop pages")
public final class UndropCommand extends TableCommand {
  @Override
  protected void run() {
    client().admin().undropTable(tableName());
  }
}
