package dev.ebla.cli.clicks;

import dev.ebla.cli.command.Console;
import dev.ebla.cli.output.Progress;
import org.jspecify.annotations.Nullable;

/** A progress bar for each stage of a job, one after another. */
final class StageBars implements dev.ebla.clicks.Progress, AutoCloseable {
  private static final int PERCENT = 100;

  private final Console console;
  private @Nullable Progress bar;
  private String current = "";

  StageBars(Console console) {
    this.console = console;
  }

  @Override
  public synchronized void advance(String stage, double fraction) {
    if (bar == null || !stage.equals(current)) {
      finishStage();
      current = stage;
      bar = console.progress(stage, PERCENT);
    }
    bar.update((long) (fraction * PERCENT), PERCENT);
  }

  @Override
  public synchronized void note(String message) {
    finishStage();
    console.note(message);
  }

  synchronized void finishStage() {
    if (bar != null) {
      bar.update(PERCENT, PERCENT);
    }
    close();
  }

  /** Leaves the bar where it stands, as after a failure. */
  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }
}
