package dev.ebla.bulkload.engine;

import dev.ebla.bulkload.input.Meter;

/** Follows a load from stage to stage. */
@FunctionalInterface
public interface Stages {
  /**
   * A stage begins, and the one before it has ended.
   *
   * @param total what the meter's bytes will add up to
   * @return where any thread tells the stage's progress
   */
  Meter begin(String name, long total);
}
