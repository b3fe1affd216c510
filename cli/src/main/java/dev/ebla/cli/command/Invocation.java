package dev.ebla.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** One run of {@code ebla}: its console, and the options that every command accepts. */
public final class Invocation {
  /** The name under which the top command holds this. */
  public static final String MIXIN = "invocation";

  final Console console;

  @Option(
      names = "--cluster",
      paramLabel = "CLUSTER",
      scope = ScopeType.INHERIT,
      description =
          "ebla://host:port[,host:port], or the directory of an embedded cluster."
              + " Default: EBLA_CLUSTER, or else ebla-data in the working folder.")
  @Nullable String cluster;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Print the stack trace of a failure.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  public Invocation(Console console) {
    this.console = console;
  }
}
