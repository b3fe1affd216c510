package dev.ebla.cli.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The cluster that {@code --cluster}, {@code EBLA_CLUSTER} or the default names. */
public sealed interface ClusterChoice {
  /** A cluster that is running elsewhere. */
  record Address(String address) implements ClusterChoice {}

  /** The embedded cluster that lives in a directory, which may not exist yet. */
  record Directory(Path path) implements ClusterChoice {}

  /** A forgotten or mistyped setting must not send data to a new cluster on the local disk. */
  static ClusterChoice of(Invocation invocation, boolean mayCreateDefault) {
    Console console = invocation.console;
    String name =
        invocation.cluster != null ? invocation.cluster : console.environment().get("EBLA_CLUSTER");
    if (name == null) {
      Path usual = console.workingFolder().resolve("ebla-data");
      if (!mayCreateDefault && !Files.exists(usual)) {
        throw new CommandException(
            "no cluster is named and ./ebla-data does not exist; pass --cluster, set EBLA_CLUSTER,"
                + " or create it with 'ebla start' or 'ebla demo'");
      }
      return directory(usual);
    }
    if (name.startsWith("ebla://")) {
      return new Address(name);
    }
    if (name.isBlank() || Pattern.matches("\\s*\\w+:/.*|[^/]*:\\d+\\s*", name)) {
      throw new CommandException(
          "'%s' is not a cluster; set %s to ebla://host:port or to a directory"
              .formatted(name, invocation.cluster != null ? "--cluster" : "EBLA_CLUSTER"));
    }
    return directory(console.workingFolder().resolve(name));
  }

  private static Directory directory(Path path) {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new CommandException(path + " is a file; name a directory or ebla://host:port");
    }
    return new Directory(path);
  }
}
