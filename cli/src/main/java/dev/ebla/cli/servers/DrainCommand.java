package dev.ebla.cli.servers;

import dev.ebla.cli.command.EblaCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ebla drain}. */
@Command(
    name = "drain",
    description = "Move every tablet off a server, which gets no more until it restarts.",
    footer = "  ebla drain worker7.example.org:7421")
public final class DrainCommand extends EblaCommand {
  @Parameters(
      index = "0",
      paramLabel = "SERVER",
      description = "The tablet server's host:port, as 'ebla tablets' shows it.")
  private String server = "";

  @Override
  protected void run() {
    client().admin().drain(server);
  }
}
