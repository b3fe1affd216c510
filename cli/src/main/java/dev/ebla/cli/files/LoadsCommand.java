package dev.ebla.cli.files;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.client.Admin;
import dev.ebla.client.LoadInfo;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "loads",
    description = "List the load ids that have committed, and the loads that are staging files.",
    footer = "  ebla loads sales")
public final class LoadsCommand extends EblaCommand {
  @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Default: every table.")
  private @Nullable String table;

  @Mixin private FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    Admin admin = client().admin();
    List<String> tables =
        table == null ? admin.tables() : List.of(admin.describeTable(table).name());
    try (RowPrinter out = format.open(console(), List.of("table", "id", "state", "time"))) {
      for (String name : tables) {
        for (LoadInfo load : admin.loads(name)) {
          out.printRow(
              name,
              load.id().isEmpty() ? null : load.id(),
              load.committed() ? "committed" : "staging",
              load.time());
        }
      }
    }
  }
}
