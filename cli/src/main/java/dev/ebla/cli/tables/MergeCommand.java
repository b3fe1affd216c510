package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import picocli.CommandLine.Command;

/** {@code ebla merge}. */
@Command(
    name = "merge",
    description = "Join adjacent small tablets.",
    footer = "  ebla merge pages")
public final class MergeCommand extends TableCommand {
  @Override
  protected void run() {
    client().admin().merge(tableName());
  }
}
