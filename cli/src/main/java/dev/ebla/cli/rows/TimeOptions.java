package dev.ebla.cli.rows;

import dev.ebla.cli.text.Micros;
import dev.ebla.model.filter.Filter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A range of cells' timestamps. */
final class TimeOptions {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = Micros.class,
      description = "Only versions from this time on: microseconds, or ISO 8601.")
  private @Nullable Long since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      converter = Micros.class,
      description = "Only versions before this time.")
  private @Nullable Long until;

  boolean isGiven() {
    return since != null || until != null;
  }

  Filter.TimeRange range() {
    return new Filter.TimeRange(since == null ? 0 : since, until == null ? Long.MAX_VALUE : until);
  }
}
