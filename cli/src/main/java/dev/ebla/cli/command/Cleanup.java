package dev.ebla.cli.command;

import com.google.common.io.Closer;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * What a command must close, also on Ctrl-C or SIGTERM: other commands may have joined its cluster.
 * The lock keeps a signal from ending the process halfway through.
 */
final class Cleanup implements AutoCloseable {
  private final Closer actions = Closer.create();
  private boolean hooked;

  synchronized void add(Runnable action) {
    actions.register(action::run);
    if (!hooked) {
      hooked = true;
      Runtime.getRuntime().addShutdownHook(new Thread(this::close, "ebla-shutdown"));
    }
  }

  /** Runs each action once, the latest first. */
  @Override
  public synchronized void close() {
    try {
      actions.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
