package dev.ebla.cli.output;

import dev.ebla.cli.text.Escapes;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * A progress bar, safe for any thread to move. A terminal sees it redrawn in place; a file or pipe
 * gets a line every ten seconds and one at the end.
 */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 79;

  /** What the numbers count. */
  public enum Unit {
    ITEMS,
    BYTES
  }

  private final ProgressBar bar;
  private final PrintWriter err;
  private final boolean terminal;
  private String drawn = "";

  public Progress(String task, long total, Unit unit, PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
    ProgressBarBuilder builder =
        new ProgressBarBuilder()
            .setTaskName(Escapes.oneLine(task))
            .setInitialMax(total)
            .setStyle(ProgressBarStyle.ASCII)
            .hideEta()
            .setUpdateIntervalMillis(terminal ? 200 : 10_000)
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH));
    if (unit == Unit.BYTES) {
      boolean large = total < 0 || total >= 100_000_000;
      builder.setUnit(large ? " MB" : " kB", large ? 1_000_000 : 1_000);
    }
    bar = builder.build();
  }

  public void advance(long amount) {
    bar.stepBy(amount);
  }

  /** For work whose total grows as it is discovered. */
  public void update(long done, long total) {
    bar.maxHint(total).stepTo(done);
  }

  @Override
  public void close() {
    bar.close();
    if (terminal) {
      err.println();
    }
  }

  /** The library draws a full bar twice: when it fills, and when it is closed. */
  private synchronized void draw(String line) {
    if (!line.equals(drawn)) {
      drawn = line;
      err.print(terminal ? "\r" + line : line.stripTrailing() + "\n");
      err.flush();
    }
  }
}
