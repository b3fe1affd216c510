package dev.ebla.cli.command;

import static java.util.Objects.requireNonNull;

import dev.ebla.client.EblaClient;
import dev.ebla.server.embedded.ClusterDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * The base of every command. A command fails by throwing; see {@link Failures}.
 *
 * <p>Picocli reflects on all commands at every start, so the fields and method signatures of a
 * command must name no class of Spark or Hadoop.
 */
public abstract class EblaCommand implements Callable<Integer> {
  private static final char UNDECODABLE = '\uFFFD';

  @Spec private @Nullable CommandSpec spec;

  private final Cleanup cleanup = new Cleanup();
  private @Nullable EblaClient client;

  protected EblaCommand() {}

  protected abstract void run() throws Exception;

  /** Whether this command creates {@code ./ebla-data} when no cluster is named. */
  protected boolean createsDefaultCluster() {
    return false;
  }

  @Override
  public final Integer call() throws Exception {
    for (String argument : top().commandLine().getParseResult().originalArgs()) {
      if (argument.indexOf(UNDECODABLE) >= 0) {
        throw new CommandException(
            "the argument '" + argument + "' is not UTF-8; write other bytes as \\xNN");
      }
    }
    try (cleanup) {
      run();
      console().out().flush();
    } catch (OutOfMemoryError | StackOverflowError e) {
      throw new ExecutionException(e); // Picocli hands only exceptions to Failures.
    }
    return 0;
  }

  protected final Console console() {
    return invocation().console;
  }

  protected final ClusterChoice cluster() {
    return ClusterChoice.of(invocation(), createsDefaultCluster());
  }

  /** Connects on first use. The client, and any cluster started for it, end with the command. */
  protected final EblaClient client() {
    if (client == null) {
      client = EblaClient.connect(address());
      atEnd(client::close);
    }
    return client;
  }

  /** Runs {@code action} when the command ends, also by Ctrl-C or SIGTERM; the latest first. */
  protected final void atEnd(Runnable action) {
    cleanup.add(action);
  }

  /** Reports a failure that does not end the command. */
  protected final void report(Exception failure) {
    new Failures(invocation()).report(failure);
  }

  private String address() {
    if (cluster() instanceof ClusterChoice.Address running) {
      return running.address();
    }
    Path directory = ((ClusterChoice.Directory) cluster()).path();
    try {
      ClusterDirectory embedded = ClusterDirectory.open(directory);
      atEnd(embedded::close);
      return embedded.address();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Invocation invocation() {
    return (Invocation) requireNonNull(top().mixins().get(Invocation.MIXIN)).userObject();
  }

  private CommandSpec top() {
    return requireNonNull(spec).root();
  }
}
