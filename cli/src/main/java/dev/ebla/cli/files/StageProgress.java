package dev.ebla.cli.files;

import dev.ebla.bulkload.engine.Stages;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.cli.command.Console;
import dev.ebla.cli.output.Progress;
import java.io.Closeable;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A progress bar for each stage, with the rows a second and the time left. */
final class StageProgress implements Stages, Closeable {
  /** A stage that is over sooner than this needs no bar. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Console console;

  private @Nullable Progress bar;
  private long done;
  private long rows;

  StageProgress(Console console) {
    this.console = console;
  }

  @Override
  public synchronized Meter begin(String name, long total) {
    close();
    done = 0;
    rows = 0;
    long started = System.nanoTime();
    return (bytes, records) -> {
      synchronized (this) {
        done += bytes;
        rows += records;
        show(name, total, System.nanoTime() - started);
      }
    };
  }

  private void show(String name, long total, long nanos) {
    if (nanos < QUIET_NANOS || done <= 0) {
      return;
    }
    if (bar == null) {
      bar = console.progress(name, 100);
    }
    double share = Math.min(1, (double) done / Math.max(1, total));
    bar.say(pace(rows, share, Duration.ofNanos(nanos)));
    bar.update(Math.round(100 * share), 100);
  }

  /** The rate so far, and the time that the rest will take at that rate. */
  static String pace(long rows, double share, Duration taken) {
    long left = Math.round(taken.toMillis() / 1000.0 * (1 - share) / share);
    return String.format(
        Locale.ROOT,
        "%,d rows/s, %d:%02d left",
        rows * 1000 / Math.max(1, taken.toMillis()),
        left / 60,
        left % 60);
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }
}
