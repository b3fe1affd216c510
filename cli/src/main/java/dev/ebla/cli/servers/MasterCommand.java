package dev.ebla.cli.servers;

import dev.ebla.server.Master;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code ebla master}. */
@Command(
    name = "master",
    description = "Run the master of a cluster on HDFS and ZooKeeper.",
    footer = "  ebla master --config ebla.properties")
public final class MasterCommand extends ServerCommand {
  @Override
  protected void run() throws IOException {
    Master master = Master.start(config());
    atEnd(master::close);
    console().result("ready " + master.address());
    master.awaitTermination();
  }
}
