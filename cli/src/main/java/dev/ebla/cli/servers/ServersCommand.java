package dev.ebla.cli.servers;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.FormatOption;
import dev.ebla.cli.output.RowPrinter;
import dev.ebla.client.ServerStatus;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ebla servers}. */
@Command(
    name = "servers",
    description = "List the tablet servers and their load.",
    footer = "  ebla servers")
public final class ServersCommand extends EblaCommand {
  @Mixin private final FormatOption format = new FormatOption();

  @Override
  protected void run() throws IOException {
    List<ServerStatus> servers = client().admin().servers();
    try (RowPrinter printer =
        format.open(
            console(), List.of("server", "state", "tablets", "requests", "memtable_bytes"))) {
      for (ServerStatus one : servers) {
        printer.printRow(
            one.server(),
            one.state().name().toLowerCase(Locale.ROOT),
            one.tablets(),
            one.requests(),
            one.memtableBytes());
      }
    }
  }
}
