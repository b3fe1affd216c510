package dev.ebla.benchmarks.trial;

/** Wall time since a start. */
public record Timer(long startNanos) {
  public static Timer start() {
    return new Timer(System.nanoTime());
  }

  public double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
