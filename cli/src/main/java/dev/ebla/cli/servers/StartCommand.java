package dev.ebla.cli.servers;

import dev.ebla.cli.command.ClusterChoice;
import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ebla start}. */
@Command(
    name = "start",
    description = "Run a directory's cluster on loopback, until Ctrl-C.",
    footer = "  ebla start --cluster my-cluster --port 7420 --servers 3")
public final class StartCommand extends EblaCommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      converter = WholeNumbers.Port.class,
      description = "The port in the cluster's address. Default: any that is free.")
  private int port;

  @Option(
      names = "--servers",
      paramLabel = "N",
      converter = WholeNumbers.FromOne.class,
      description = "The number of tablet servers. Default: 1.")
  private int servers = 1;

  @Override
  protected boolean createsDefaultCluster() {
    return true;
  }

  @Override
  protected void run() throws IOException, InterruptedException {
    if (!(cluster() instanceof ClusterChoice.Directory directory)) {
      throw new CommandException("start runs a cluster in a directory; name one with --cluster");
    }
    EmbeddedOptions options = EmbeddedOptions.DEFAULTS.withPort(port).withServers(servers);
    EmbeddedCluster cluster = EmbeddedCluster.start(directory.path(), options);
    atEnd(() -> {
      console().note("Stopping, once the commands that have joined have ended.");
      cluster.close();
    });
    console().result("ready " + cluster.address());
    new CountDownLatch(1).await();
  }
}
