package dev.ebla.clicks;

import static dev.ebla.clicks.Logs.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.bulkload.engine.Engine;
import dev.ebla.clicks.ingest.ClickLoader;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.summary.ClickSummary;
import dev.ebla.clicks.summary.DaySummary;
import dev.ebla.clicks.summary.Measure;
import dev.ebla.clicks.summary.Ranking;
import dev.ebla.clicks.summary.Ranking.Count;
import dev.ebla.clicks.summary.Summarizer;
import dev.ebla.clicks.summary.Summarizer.Result;
import dev.ebla.clicks.summary.SummaryJob;
import dev.ebla.client.Admin;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.model.RowSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SummarizerTest {
  private static final long DAY = 86_400;

  @TempDir static Path dir;
  private static Site site;

  private final Admin admin = site.client.admin();
  private final Summarizer summarizer = new Summarizer(site.client, site.hadoop, new Notes());
  private final SummaryJob job = site.summaryJobs().get(2);

  @BeforeAll
  static void start() throws Exception {
    site = new Site(dir);
  }

  @AfterAll
  static void stop() throws Exception {
    site.close();
  }

  @AfterEach
  void dropTables() {
    site.dropTables();
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyWayOfCuttingALogAndOfFailingGivesTheFullSummary(int seed) throws IOException {
    Random random = new Random(seed);
    List<String> lines = Logs.random(random, 1600);
    List<Integer> cuts = new ArrayList<>(List.of(0));
    IntStream.range(1, 5).forEach(i -> cuts.add(300 * i + random.nextInt(200)));
    cuts.add(lines.size());
    List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3, 4, random.nextInt(5)));
    Collections.shuffle(order, random);

    TreeSet<Integer> ingested = new TreeSet<>();
    for (int piece : order) {
      Engine engine = site.engines().get(random.nextInt(3));
      ingest(engine, lines.subList(cuts.get(piece), cuts.get(piece + 1)));
      if (random.nextInt(4) == 0) {
        admin.compact(RawClicks.TABLE);
      }
      SummaryJob next = site.summaryJobs().get(random.nextInt(3));
      failOnce(next, random.nextInt(3));

      assertThat(summarizer.run(next, false).full() && !ingested.isEmpty()).isFalse();

      ingested.add(piece);
      List<String> soFar = new ArrayList<>();
      ingested.forEach(one -> soFar.addAll(lines.subList(cuts.get(one), cuts.get(one + 1))));
      assertThat(NaiveModel.totals(summary()))
          .isEqualTo(NaiveModel.summary(Logs.hits(Logs.write(dir, soFar))));
    }

    List<DaySummary> incremental = summary();
    for (SummaryJob engine : site.summaryJobs()) {
      assertThat(summarizer.run(engine, true).full()).isTrue();
      assertThat(summary()).isEqualTo(incremental);
    }
    assertThat(checkpoints()).hasSize(1);
  }

  @Test
  void countsEveryColumnByItsDefinition() throws IOException {
    String firefox = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0";
    String line =
        "192.0.2.%d - - [01/Mar/2024:12:%s +0000] \"GET %s HTTP/1.1\" %d 10 \"%s\" \"%s\"";
    ingest(
        line.formatted(1, "00:00", "/", 200, "https://search.example/?q=1", firefox),
        line.formatted(1, "00:01", "/site.css", 304, "https://own.example/", firefox),
        line.formatted(1, "01:30", "/about?tab=2", 200, "https://own.example/", firefox),
        line.formatted(2, "00:00", "/about", 200, "https://own.example/", firefox),
        line.formatted(3, "00:00", "/gone", 404, "-", "ExampleBot/2.1"),
        line.formatted(3, "00:30", "/broken", 500, "-", "ExampleBot/2.1"));
    summarizer.run(job, false);

    DaySummary day = summary().get(0);
    assertThat(List.of(Measure.values()).stream().map(day::get))
        .containsExactly(3L, 3L, 6L, 60L, 3L, 2L, 120L, 1L, 3L, 1L, 1L, 1L, 0L);
    assertThat(day.rankings())
        .isEqualTo(
            Map.of(
                Ranking.TOP_PAGES, List.of(new Count("/about", 2), new Count("/", 1)),
                Ranking.TOP_REFERRERS, List.of(new Count("search.example", 1)),
                Ranking.BROWSERS, List.of(new Count("Firefox", 2)),
                Ranking.BOTS, List.of(new Count("ExampleBot", 1))));
    assertThat(
            site.spark
                .sql(
                    "SELECT bounce_rate, mean_session_seconds, top_pages[0].name FROM ebla.click_summary")
                .first()
                .mkString(" "))
        .isEqualTo(2 / 3.0 + " 40.0 /about");
  }

  @Test
  void recomputesOnlyTheDaysThatChanged() throws IOException {
    ingest(hitOnDay(0), hitOnDay(1), hitOnDay(2));
    summarizer.run(job, false);
    assertThat(summarizer.run(job, false)).isEqualTo(new Result(false, 0));

    ingest(Logs.line(2, NOON + DAY, "/late"));
    assertThat(summarizer.run(job, false)).isEqualTo(new Result(false, 1));
    assertThat(hitsByDay()).containsExactly(1L, 2L, 1L);
  }

  @Test
  void aSessionThatGoesOnForDaysTouchesOnlyItsFirstAndLatest() throws IOException {
    List<String> checks =
        IntStream.range(0, 6 * 48).mapToObj(i -> Logs.line(1, NOON + 1800L * i, "/up")).toList();
    ingest(checks.subList(0, 5 * 48).toArray(String[]::new));
    summarizer.run(job, false);
    ingest(checks.subList(5 * 48, 6 * 48).toArray(String[]::new));

    assertThat(summarizer.run(job, false)).isEqualTo(new Result(false, 3));
    assertThat(hitsByDay()).containsExactly(24L, 48L, 48L, 48L, 48L, 48L, 24L);
  }

  @Test
  void followsDeletesAndRestoresOfEitherTable() throws IOException {
    ingest(hitOnDay(0), hitOnDay(1), hitOnDay(2));
    summarizer.run(job, false);
    admin.createSnapshot(RawClicks.TABLE, "clicks");
    admin.deleteRows(
        RawClicks.TABLE, RowSet.of(RawClicks.startingBetween("default", NOON + DAY, NOON + DAY)));
    summarizer.run(job, false);
    assertThat(hitsByDay()).hasSize(2);

    admin.restoreSnapshot("clicks");
    summarizer.run(job, false);
    assertThat(hitsByDay()).hasSize(3);

    admin.createSnapshot(ClickSummary.TABLE, "summary");
    ingest(hitOnDay(3));
    summarizer.run(job, false);
    admin.restoreSnapshot("summary");
    summarizer.run(job, false);
    assertThat(hitsByDay()).hasSize(4);

    admin.dropTable(RawClicks.TABLE);
    ingest(hitOnDay(7));
    summarizer.run(job, false);
    assertThat(hitsByDay()).hasSize(1);
    List.of("clicks", "summary").forEach(admin::deleteSnapshot);
  }

  @Test
  void aRunThatIsOvertakenChangesNothingAndGoesOnFromTheWinner() throws IOException {
    ingest(hitOnDay(0));
    summarizer.run(job, false);
    ingest(hitOnDay(1));

    Result result =
        summarizer.run(
            plan -> {
              ingest(Logs.line(2, NOON + DAY, "/late"));
              summarizer.run(job, false);
              job.run(plan);
            },
            false);

    assertThat(result).isEqualTo(new Result(false, 0));
    assertThat(hitsByDay()).containsExactly(1L, 2L);
    assertThat(checkpoints()).hasSize(1);
  }

  /** Mode 1 fails before the job's commit, and mode 2 after it. */
  private void failOnce(SummaryJob engine, int mode) throws IOException {
    try {
      if (mode > 0) {
        summarizer.run(
            plan -> {
              if (mode == 2) {
                engine.run(plan);
              }
              throw new IOException("killed");
            },
            false);
      }
    } catch (IOException e) {
      assertThat(e).hasMessage("killed");
    }
  }

  private static String hitOnDay(int day) {
    return Logs.line(1, NOON + day * DAY, "/");
  }

  private static void ingest(String... lines) throws IOException {
    ingest(site.engines().get(0), List.of(lines));
  }

  private static void ingest(Engine engine, List<String> lines) throws IOException {
    new ClickLoader(site.client, engine, site.hadoop, new Notes())
        .ingest(List.of(Logs.write(dir, lines)));
  }

  private static List<DaySummary> summary() {
    return ClickSummary.read(site.client);
  }

  private static List<Long> hitsByDay() {
    return summary().stream().map(day -> day.get(Measure.HITS)).toList();
  }

  private List<SnapshotInfo> checkpoints() {
    return admin.snapshots().stream()
        .filter(one -> one.cause() == SnapshotInfo.Cause.USER)
        .toList();
  }
}
