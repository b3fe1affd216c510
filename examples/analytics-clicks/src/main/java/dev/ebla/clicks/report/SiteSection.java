package dev.ebla.clicks.report;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.ebla.clicks.summary.DaySummary;
import dev.ebla.clicks.summary.Measure;
import dev.ebla.clicks.summary.Ranking;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * One site's part of the page, as the template reads it.
 *
 * @param days one or more, in order
 */
record SiteSection(List<DaySummary> days) {
  private static final int PLACES = 10;

  long total(Measure measure) {
    return days.stream().mapToLong(day -> day.get(measure)).sum();
  }

  Map<String, Object> model() {
    return Map.of(
        "site", Addresses.hide(days.get(0).site()),
        "first", days.get(0).day(),
        "last", days.getLast().day(),
        "days", series(DaySummary::day),
        "figures", figures(),
        "charts",
            List.of(
                chart("Traffic", false, Measure.PAGE_VIEWS, Measure.SESSIONS, Measure.VISITORS),
                chart(
                    "Hits by status",
                    true,
                    Measure.STATUS_2XX,
                    Measure.STATUS_3XX,
                    Measure.STATUS_4XX,
                    Measure.STATUS_5XX,
                    Measure.STATUS_OTHER)),
        "rankings", Stream.of(Ranking.values()).map(this::ranking).toList());
  }

  private List<Map<String, String>> figures() {
    double sessions = Math.max(1, total(Measure.SESSIONS));
    long seconds = Math.round(total(Measure.SESSION_SECONDS) / sessions);
    return List.of(
        figure("Sessions", "%,d", total(Measure.SESSIONS)),
        figure("Page views", "%,d", total(Measure.PAGE_VIEWS)),
        figure("Hits", "%,d", total(Measure.HITS)),
        figure("Served", "%,.1f MB", total(Measure.BYTES) / 1e6),
        figure("Bounce rate", "%.1f%%", 100 * total(Measure.BOUNCES) / sessions),
        figure("Mean session", "%dm %02ds", seconds / 60, seconds % 60),
        figure("Bot sessions", "%.1f%%", 100 * total(Measure.BOT_SESSIONS) / sessions));
  }

  private Map<String, Object> chart(String title, boolean stacked, Measure... measures) {
    List<Map<String, String>> lines =
        Stream.of(measures)
            .map(one -> Map.of("label", label(one.column()), "values", series(day -> day.get(one))))
            .toList();
    return Map.of("title", title, "stacked", stacked, "series", lines);
  }

  private Map<String, Object> ranking(Ranking ranking) {
    Map<String, Long> sums = new HashMap<>();
    days.stream()
        .flatMap(day -> day.get(ranking).stream())
        .forEach(one -> sums.merge(Addresses.hide(one.name()), one.count(), Long::sum));
    List<Ranking.Count> top = Ranking.top(sums, PLACES);
    List<Map<String, Object>> places =
        top.stream()
            .map(one ->
                Map.<String, Object>of(
                    "name", one.name(),
                    "count", String.format(Locale.ROOT, "%,d", one.count()),
                    "percent", 100 * one.count() / Math.max(1, top.get(0).count())))
            .toList();
    String unit = ranking == Ranking.TOP_PAGES ? "Views" : "Sessions";
    return Map.of("title", label(ranking.column()), "unit", unit, "places", places);
  }

  private String series(Function<DaySummary, Object> value) {
    return days.stream().map(value).map(String::valueOf).collect(joining(","));
  }

  @FormatMethod
  private static Map<String, String> figure(
      String label, @FormatString String format, Object... values) {
    return Map.of("label", label, "value", String.format(Locale.ROOT, format, values));
  }

  private static String label(String column) {
    return StringUtils.capitalize(column.replace("status_", "").replace('_', ' '));
  }
}
