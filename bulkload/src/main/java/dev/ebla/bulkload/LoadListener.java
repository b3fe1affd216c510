package dev.ebla.bulkload;

import dev.ebla.bulkload.engine.Stages;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.plan.Shape;

/** Hears what a load is doing. */
public interface LoadListener extends Stages {
  /** The schema is settled, and nothing has been written yet. */
  default void planned(Shape shape) {}

  @Override
  default Meter begin(String stage, long total) {
    return (bytes, records) -> {};
  }
}
