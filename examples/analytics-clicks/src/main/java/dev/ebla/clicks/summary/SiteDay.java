package dev.ebla.clicks.summary;

import java.io.Serializable;
import java.time.LocalDate;

/** The key of a summary. Days are UTC. */
public record SiteDay(String site, LocalDate day) implements Serializable {
  static final long SECONDS = 24 * 60 * 60;

  /** The day that holds {@code time}, in seconds since 1970. */
  static SiteDay at(String site, long time) {
    return new SiteDay(site, LocalDate.ofEpochDay(Math.floorDiv(time, SECONDS)));
  }

  long firstSecond() {
    return day.toEpochDay() * SECONDS;
  }
}
