package dev.ebla.cli.command;

import dev.ebla.client.Table;
import picocli.CommandLine.Parameters;

/** A command whose first parameter names a table. */
public abstract class TableCommand extends EblaCommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "The table's name.")
  private String name = "";

  protected TableCommand() {}

  protected final String tableName() {
    return name;
  }

  protected final Table table() {
    return client().table(name);
  }
}
