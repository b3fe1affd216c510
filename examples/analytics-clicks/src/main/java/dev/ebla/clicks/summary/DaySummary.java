package dev.ebla.clicks.summary;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** A row of click_summary. */
public record DaySummary(
    String site,
    LocalDate day,
    Map<Measure, Long> measures,
    Map<Ranking, List<Ranking.Count>> rankings) {
  public long get(Measure measure) {
    return measures.getOrDefault(measure, 0L);
  }

  public List<Ranking.Count> get(Ranking ranking) {
    return rankings.getOrDefault(ranking, List.of());
  }
}
