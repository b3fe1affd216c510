package dev.ebla.clicks;

import static java.util.stream.Collectors.groupingBy;

import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.PackedClicks;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.summary.DaySummary;
import dev.ebla.clicks.summary.Measure;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The definitions of a session and of a summary, with everything in memory. */
public final class NaiveModel {
  private static final Comparator<Hit> HIT_ORDER =
      Comparator.comparingLong((Hit hit) -> hit.click().time()).thenComparing(Hit::toString);
  private static final Comparator<List<Hit>> SESSION_ORDER =
      Comparator.comparing(session -> session.get(0), HIT_ORDER);

  private NaiveModel() {}

  public static List<List<Hit>> sessions(List<Hit> hits) {
    List<List<Hit>> sessions = new ArrayList<>();
    for (List<Hit> visits :
        hits.stream().collect(groupingBy(hit -> List.of(hit.site(), hit.visitor()))).values()) {
      visits.sort(HIT_ORDER);
      for (int i = 0; i < visits.size(); i++) {
        if (i == 0 || visits.get(i).click().time() - visits.get(i - 1).click().time() > 1800) {
          sessions.add(new ArrayList<>());
        }
        sessions.getLast().add(visits.get(i));
      }
    }
    sessions.sort(SESSION_ORDER);
    return sessions;
  }

  /** Stored sessions, in the form and order of {@link #sessions}. */
  public static List<List<Hit>> unpack(Collection<Session> stored) {
    List<List<Hit>> sessions = new ArrayList<>();
    for (Session session : stored) {
      List<Hit> hits = new ArrayList<>();
      PackedClicks.forEach(
          session.clicks(),
          session.key().start(),
          click -> hits.add(new Hit(session.key().site(), session.visitor(), click)));
      hits.sort(HIT_ORDER);
      sessions.add(hits);
    }
    sessions.sort(SESSION_ORDER);
    return sessions;
  }

  /** The columns of a summary that this model knows. */
  public record Day(
      String site, LocalDate day, long sessions, long visitors, long hits, long bytes) {}

  public static List<Day> totals(List<DaySummary> days) {
    return days.stream()
        .map(day ->
            new Day(
                day.site(),
                day.day(),
                day.get(Measure.SESSIONS),
                day.get(Measure.VISITORS),
                day.get(Measure.HITS),
                day.get(Measure.BYTES)))
        .toList();
  }

  public static List<Day> summary(List<Hit> hits) {
    List<Hit> starts = sessions(hits).stream().map(session -> session.get(0)).toList();
    return hits.stream().collect(groupingBy(NaiveModel::siteAndDay)).values().stream()
        .map(day ->
            new Day(
                day.get(0).site(),
                day(day.get(0)),
                starts.stream()
                    .filter(start -> siteAndDay(start).equals(siteAndDay(day.get(0))))
                    .count(),
                day.stream().map(Hit::visitor).distinct().count(),
                day.size(),
                day.stream().mapToLong(hit -> hit.click().bytes()).sum()))
        .sorted(Comparator.comparing(Day::site).thenComparing(Day::day))
        .toList();
  }

  private static List<Object> siteAndDay(Hit hit) {
    return List.of(hit.site(), day(hit));
  }

  private static LocalDate day(Hit hit) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(hit.click().time()), ZoneOffset.UTC);
  }
}
