package dev.ebla.clicks;

import java.util.ArrayList;
import java.util.List;

/** Keeps what a job tells its user. */
public record Notes(List<String> lines) implements Progress {
  public Notes() {
    this(new ArrayList<>());
  }

  @Override
  public void advance(String stage, double fraction) {}

  @Override
  public void note(String message) {
    lines.add(message);
  }
}
