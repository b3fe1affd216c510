package dev.ebla.integration;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.summary.MapReduceSummary;
import dev.ebla.clicks.summary.SparkSummary;
import dev.ebla.clicks.summary.Summarizer;
import dev.ebla.client.Admin;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.testkit.EblaExtension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Access logs to sessions to a summary, on HDFS with three tablet servers and many tablets. */
class MainJobOnHdfsTest {
  private static final List<String> SITES = List.of("a.example", "b.example", "c.example");
  private static final long FIRST_SECOND = Instant.parse("2025-03-01T00:00:00Z").getEpochSecond();
  private static final int DAYS = 4;
  private static final int DAY_SECONDS = 86_400;
  private static final int LONGEST_GAP_SECONDS = 1_800;

  @RegisterExtension static EblaExtension ebla = EblaExtension.onHdfs(3);

  @TempDir Path folder;

  private record Hit(String site, String address, String agent, long second, long bytes) {
    private static final DateTimeFormatter TIME =
        DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.ENGLISH).withZone(UTC);

    String line() {
      return "%s %s - - [%s] \"GET /%d HTTP/1.1\" 200 %d \"-\" \"%s\""
          .formatted(
              site, address, TIME.format(Instant.ofEpochSecond(second)), bytes, bytes, agent);
    }

    List<Object> siteAndDay() {
      return List.of(site, LocalDate.ofEpochDay(second / DAY_SECONDS));
    }

    List<String> visitor() {
      return List.of(site, address, agent);
    }
  }

  private static final class Unwatched implements Progress {
    @Override
    public void advance(String stage, double fraction) {}

    @Override
    public void note(String message) {}
  }

  @Test
  void bothEnginesGiveTheSummaryThatCountingTheLogGives() throws Exception {
    Admin admin = ebla.client().admin();
    admin.createTable(RawClicks.TABLE, RawClicks.SCHEMA, splitsEveryHalfDay());
    List<TabletLocation> tablets = admin.tablets(RawClicks.TABLE);
    assertThat(tablets).hasSizeGreaterThan(20);
    assertThat(tablets.stream().map(TabletLocation::host).distinct()).hasSize(3);
    List<Hit> hits = randomHits();
    List<Map<String, Object>> expected = count(hits);

    // Two web servers' logs, so that the second load extends and joins stored sessions.
    ingest(hits.stream().filter(hit -> hit.bytes() % 2 == 0).toList());
    ingest(hits.stream().filter(hit -> hit.bytes() % 2 == 1).toList());
    Configuration hadoop = ebla.newJob().getConfiguration();
    Summarizer summarizer = new Summarizer(ebla.client(), hadoop, new Unwatched());
    try (SparkSession spark = SparkSession.builder().config(ebla.sparkSettings()).getOrCreate()) {
      summarizer.run(new SparkSummary(ebla.address(), spark), false);
    }
    List<Map<String, Object>> bySpark = summary();
    admin.dropTable("click_summary");
    ebla.killServer(1);
    summarizer.run(new MapReduceSummary(ebla.address(), hadoop, new Unwatched()), false);

    assertThat(bySpark)
        .map(day -> Maps.filterKeys(day, expected.get(0)::containsKey))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(summary()).isEqualTo(bySpark);
    assertThat(ebla.client().table(RawClicks.TABLE).count())
        .isEqualTo(expected.stream().mapToLong(day -> (Long) day.get("sessions")).sum());
  }

  private void ingest(List<Hit> hits) throws Exception {
    Path log = Files.createTempFile(folder, "access", ".log");
    Files.write(log, hits.stream().map(Hit::line).toList());
    try (EblaProcess command =
        new EblaProcess(folder, "clicks", "ingest", log.toString(), "--cluster", ebla.address())) {
      assertThat(command.awaitExit()).as(command.errors()).isZero();
    }
  }

  private static List<Map<String, Object>> summary() {
    Table table = ebla.client().table("click_summary");
    try (RowScanner rows = table.scan(RowSet.ALL, Selection.NEWEST)) {
      return rows.stream().map(table.descriptor().schema().requireTyped()::values).toList();
    }
  }

  private static List<Bytes> splitsEveryHalfDay() {
    List<Bytes> splits = new ArrayList<>();
    for (String site : SITES) {
      for (int half = 0; half < 2 * DAYS; half++) {
        Instant start = Instant.ofEpochSecond(FIRST_SECOND + half * DAY_SECONDS / 2L);
        splits.add(RawClicks.SCHEMA.requireTyped().encodeKey(List.of(site, start)));
      }
    }
    return splits;
  }

  /** In time order. Gaps lie on both sides of a session's end, and visits cross midnight. */
  private static List<Hit> randomHits() {
    int[] gaps = {0, 5, 600, LONGEST_GAP_SECONDS, LONGEST_GAP_SECONDS + 1};
    Random random = new Random(7);
    List<Hit> hits = new ArrayList<>();
    for (int visit = 0; visit < 4_000; visit++) {
      String site = SITES.get(random.nextInt(SITES.size()));
      String address = "192.0.2." + random.nextInt(200);
      String agent = "browser/" + random.nextInt(2);
      long second = FIRST_SECOND + random.nextInt(DAYS * DAY_SECONDS);
      for (int left = random.nextInt(10); left >= 0; left--) {
        hits.add(new Hit(site, address, agent, second, random.nextInt(100_000)));
        second += gaps[random.nextInt(gaps.length)];
      }
    }
    hits.sort(Comparator.comparingLong(Hit::second));
    return hits;
  }

  /** The summary by its definition, with none of the product's code. */
  private static List<Map<String, Object>> count(List<Hit> hits) {
    Map<List<String>, Long> lastSeen = new HashMap<>();
    Map<List<Object>, Long> sessions = new HashMap<>();
    for (Hit hit : hits) {
      Long previous = lastSeen.put(hit.visitor(), hit.second());
      if (previous == null || hit.second() - previous > LONGEST_GAP_SECONDS) {
        sessions.merge(hit.siteAndDay(), 1L, Long::sum);
      }
    }
    List<Map<String, Object>> days = new ArrayList<>();
    hits.stream()
        .collect(Collectors.groupingBy(Hit::siteAndDay))
        .forEach((day, its) ->
            days.add(
                Map.of(
                    "site", day.get(0),
                    "day", day.get(1),
                    "sessions", sessions.getOrDefault(day, 0L),
                    "visitors", its.stream().map(Hit::visitor).distinct().count(),
                    "hits", (long) its.size(),
                    "bytes", its.stream().mapToLong(Hit::bytes).sum())));
    return days;
  }
}
