package dev.ebla.cli.tables;

import dev.ebla.cli.command.TableCommand;
import picocli.CommandLine.Command;

/** {@code ebla compact}. */
@Command(
    name = "compact",
    description = "Rewrite each tablet, without its deleted and expired cells.",
    footer = "  ebla compact pages")
public final class CompactCommand extends TableCommand {
  @Override
  protected void run() {
    client().admin().compact(tableName());
  }
}
