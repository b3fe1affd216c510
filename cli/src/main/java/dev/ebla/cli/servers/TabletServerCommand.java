package dev.ebla.cli.servers;

import dev.ebla.server.TabletServer;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code ebla tablet-server}. */
@Command(
    name = "tablet-server",
    description = "Run a tablet server of a cluster on HDFS and ZooKeeper.",
    footer = "  ebla tablet-server --config ebla.properties")
public final class TabletServerCommand extends ServerCommand {
  @Override
  protected void run() throws IOException {
    TabletServer server = TabletServer.start(config());
    atEnd(server::close);
    console().result("ready " + server.address());
    server.awaitTermination();
  }
}
