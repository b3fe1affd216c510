package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import picocli.CommandLine.Command;

/** {@code ebla flush}. */
@Command(
    name = "flush",
    description = "Write a table's memtables to SSTables.",
    footer = "  ebla flush pages")
public final class FlushCommand extends TableCommand {
  @Override
  protected void run() {
    client().admin().flush(tableName());
  }
}
