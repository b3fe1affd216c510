package dev.ebla.bulkload.input;

/** Takes a task's progress. It may throw {@link CancellationException} to end the task. */
@FunctionalInterface
public interface Meter {
  /** So many more bytes of input, and records, have been dealt with. */
  void add(long bytes, long records);
}
