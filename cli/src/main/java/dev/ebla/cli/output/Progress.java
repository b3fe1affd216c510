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

  private final ProgressBar bar;
  private final PrintWriter err;
  private final boolean terminal;
  private String drawn = "";

  public Progress(String task, long total, PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
    bar =
        new ProgressBarBuilder()
            .setTaskName(Escapes.oneLine(task))
            .setInitialMax(total)
            .setStyle(ProgressBarStyle.ASCII)
            .hideEta()
            .setUpdateIntervalMillis(terminal ? 200 : 10_000)
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
            .build();
  }

  /** The total may grow as work is discovered. */
  public void update(long done, long total) {
    bar.maxHint(total).stepTo(done);
  }

  /** Shows a few words after the bar. */
  public void say(String words) {
    bar.setExtraMessage(words);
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
