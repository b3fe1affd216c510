package dev.ebla.cli.servers;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.server.ServerConfig;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** A command that runs one process of a cluster on HDFS and ZooKeeper. */
abstract class ServerCommand extends EblaCommand {
  @Option(
      names = "--config",
      required = true,
      paramLabel = "FILE",
      description = "A properties file that sets at least 'root' and 'zookeeper'.")
  private Path file = Path.of("");

  final ServerConfig config() throws IOException {
    return ServerConfig.load(console().workingFolder().resolve(file));
  }
}
