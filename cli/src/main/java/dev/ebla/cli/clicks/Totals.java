package dev.ebla.cli.clicks;

import static dev.ebla.cli.clicks.Reports.count;

import dev.ebla.clicks.summary.DaySummary;
import dev.ebla.clicks.summary.Measure;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.Set;

/** All of click_summary in one line. */
final class Totals {
  private final Set<LocalDate> days = new HashSet<>();
  private long hits;
  private long bytes;
  private long sessions;

  void add(DaySummary day) {
    days.add(day.day());
    hits += day.get(Measure.HITS);
    bytes = Math.addExact(bytes, day.get(Measure.BYTES));
    sessions += day.get(Measure.SESSIONS);
  }

  @Override
  public String toString() {
    return "Total: %s, %s and %s over %s."
        .formatted(
            count(hits, "hit"),
            count(bytes, "byte"),
            count(sessions, "session"),
            count(days.size(), "day"));
  }
}
