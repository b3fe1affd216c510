package dev.ebla.clicks.summary;

import com.google.common.collect.Comparators;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A list in click_summary: a day's commonest names, with exact counts. */
public enum Ranking {
  /** Page views, by path. */
  TOP_PAGES,
  /** Sessions, by the other site that their first hit came from. */
  TOP_REFERRERS,
  /** Sessions that are not a bot's, by browser. */
  BROWSERS,
  /** Sessions, by bot. */
  BOTS;

  public static final int LENGTH = 20;

  /** One place in a ranking. */
  public record Count(String name, long count) {}

  public String column() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The largest counts, largest first; ties go by name. */
  public static List<Count> top(Map<String, Long> counts, int length) {
    return counts.entrySet().stream()
        .map(entry -> new Count(entry.getKey(), entry.getValue()))
        .collect(
            Comparators.least(
                length,
                Comparator.comparingLong(Count::count).reversed().thenComparing(Count::name)));
  }
}
