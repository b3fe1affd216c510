package dev.ebla.benchmarks.trial;

import java.util.List;

/**
 * One cell of the report.
 *
 * @param variant which of the contender's layouts or ways of reading this is; may be empty
 * @param samples in the order in which they were taken
 */
public record Measurement(
    String section,
    Contender contender,
    String variant,
    String metric,
    Unit unit,
    List<Double> samples) {

  public enum Unit {
    SECONDS("s"),
    MICROSECONDS("us"),
    MEGABYTES("MB"),
    KILOBYTES("KB"),
    TIMES("times"),
    MEGABYTES_A_SECOND("MB/s"),
    ROWS_A_SECOND("rows/s");

    private final String symbol;

    Unit(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }
  }

  public Measurement {
    samples = List.copyOf(samples);
    if (samples.isEmpty()) {
      throw new IllegalArgumentException(metric + " has no samples");
    }
  }

  public double median() {
    List<Double> sorted = samples.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** The median, turned so that less is better whatever the unit. */
  public double cost() {
    return switch (unit) {
      case SECONDS, MICROSECONDS, MEGABYTES, KILOBYTES -> median();
      case TIMES, MEGABYTES_A_SECOND, ROWS_A_SECOND -> 1 / median();
    };
  }
}
