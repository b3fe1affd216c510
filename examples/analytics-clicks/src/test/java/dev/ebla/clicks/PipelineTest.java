package dev.ebla.clicks;

import static dev.ebla.clicks.Logs.NOON;
import static dev.ebla.clicks.Logs.line;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.ebla.bulkload.engine.Engine;
import dev.ebla.clicks.NaiveModel.Day;
import dev.ebla.clicks.generate.SessionGenerator;
import dev.ebla.clicks.ingest.ClickLoader;
import dev.ebla.clicks.ingest.IngestResult;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.summary.ClickSummary;
import dev.ebla.clicks.summary.Summarizer;
import dev.ebla.clicks.summary.SummaryJob;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole job, on an embedded cluster and both engines. */
class PipelineTest {
  @TempDir static Path dir;
  private static Site site;
  private static EblaClient client;

  private final Notes notes = new Notes();
  private final ClickLoader loader =
      new ClickLoader(client, site.engines().get(0), site.hadoop, notes);
  private final Random random = new Random(1);
  private final List<String> lines = Logs.random(random, 900);

  @BeforeAll
  static void start() throws Exception {
    site = new Site(dir);
    client = site.client;
  }

  @AfterAll
  static void stop() throws Exception {
    site.close();
  }

  @AfterEach
  void dropTables() {
    site.dropTables();
  }

  @Test
  void logsInAnyOrderGiveTheModelsSessionsAndSummaryOnBothEngines() throws Exception {
    List<AccessLog> pieces = new ArrayList<>();
    for (int from = 0; from < lines.size(); from += 150) {
      pieces.add(log(from, Math.min(lines.size(), from + 150)));
    }
    pieces.addAll(List.of(log(0, 150), log(300, 340)));
    Collections.shuffle(pieces, random);
    for (AccessLog piece : pieces) {
      loader.ingest(List.of(piece));
      List<Session> stored = sessions();
      Session middle = stored.get(random.nextInt(stored.size()));
      client.admin().split(RawClicks.TABLE, List.of(RawClicks.rowKey(middle.key())));
    }

    assertStored(0, lines.size());
    assertThat(summaryOnBothEngines()).isEqualTo(NaiveModel.summary(hits(0, lines.size())));
  }

  @Test
  void aRealLogGivesItsKnownFigures() throws Exception {
    AccessLog log = Logs.real("company-week.log");
    loader.ingest(List.of(log));
    List<Day> days = summaryOnBothEngines();
    assertThat(days).hasSize(8).isEqualTo(NaiveModel.summary(Logs.hits(log)));
    assertThat(days.stream().mapToLong(Day::sessions).sum()).isEqualTo(2235);
    assertThat(days.stream().mapToLong(Day::hits).sum()).isEqualTo(12_893);
    assertThat(days.stream().mapToLong(Day::bytes).sum()).isEqualTo(108_170_838);
  }

  @Test
  void aSummaryReplacesTheOneBeforeEvenWithNothing() throws Exception {
    for (SummaryJob engine : site.summaryJobs()) {
      loader.generate(500, 1);
      assertThat(summary(engine).stream().mapToLong(Day::sessions).sum()).isEqualTo(500);
      loader.generate(0, 1);
      assertThat(summary(engine)).isEmpty();
    }
  }

  @Test
  void everyEngineNamesBadLinesAndRefusesBadLogs() throws IOException {
    for (Engine engine : site.engines()) {
      Notes told = new Notes();
      ClickLoader onEngine = new ClickLoader(client, engine, site.hadoop, told);
      AccessLog flawed = Logs.write(dir, List.of(lines.get(0), "junk", lines.get(1)));
      AccessLog junk = Logs.write(dir, List.of("junk"));

      assertThatThrownBy(() -> onEngine.ingest(List.of(log(2, 300), junk)))
          .isInstanceOf(ClicksException.class)
          .hasMessageStartingWith(junk.name() + " is not an access log");
      assertThat(sessions()).isEmpty();

      assertThat(onEngine.ingest(List.of(flawed, log(2, 300), log(2, 300))).repeated())
          .isEqualTo(298);
      assertThat(told.lines()).singleElement().asString().startsWith(flawed.name() + ":2: ");
      assertStored(0, 300);
      site.dropTables();
    }
  }

  @Test
  void aRefusedLogStopsTheOthersWithIt() throws IOException {
    loader.ingest(List.of(log(0, 100)));
    List<AccessLog> logs = List.of(log(100, 200), Logs.write(dir, List.of("junk")));
    assertThatThrownBy(() -> loader.ingest(logs)).hasMessageContaining("nothing was loaded");
    assertStored(0, 100);
  }

  @Test
  void anIngestThatIsOvertakenStartsOver() throws IOException {
    loader.ingest(List.of(log(0, 100)));
    IngestResult result =
        overtakenBy(() -> loader.ingest(List.of(log(100, 200), log(200, 300))))
            .ingest(List.of(log(200, 300), log(300, 400)));
    assertThat(result.added()).isEqualTo(100);
    assertStored(0, 400);
  }

  @Test
  void aDemoThatIsOvertakenByAnIngestRefuses() throws IOException {
    loader.demo(List.of(log(0, 100)));
    ClickLoader demo = overtakenBy(() -> loader.ingest(List.of(log(100, 200))));
    assertThatThrownBy(() -> demo.demo(List.of())).hasMessageContaining("holds ingested clicks");
    assertStored(0, 200);
  }

  @Test
  void aLoaderThatDiedRightAfterItsCommitLosesNothing() throws IOException {
    loader.demo(List.of(log(0, 100)));
    var ledger = client.table("click_loads");
    var row = ledger.scan(RowSet.ALL, Selection.NEWEST).stream().reduce((a, b) -> b).orElseThrow();
    var before = row.cells().get(0);
    loader.ingest(List.of(log(0, 100)));
    ledger.mutate(
        RowMutation.builder(row.key())
            .deleteRow()
            .set(before.family(), before.qualifier(), before.timestamp(), before.value())
            .build());

    assertThatThrownBy(() -> loader.generate(5, 1)).hasMessageContaining("holds ingested clicks");
    loader.ingest(List.of(log(100, 200)));
    assertStored(0, 200);
  }

  @Test
  void eitherTableMayOutliveTheOther() throws IOException {
    loader.ingest(List.of(log(0, 300)));
    client.admin().dropTable(RawClicks.TABLE);
    loader.ingest(List.of(log(0, 300)));
    client.admin().dropTable("click_loads");
    loader.ingest(List.of(log(300, 400)));
    loader.ingest(List.of(log(0, 300)));
    assertStored(0, 400);
  }

  @Test
  void samplesReplaceEachOtherAndNeverIngestedClicks() throws IOException {
    loader.generate(50, 1);
    loader.demo(List.of(log(0, 100)));
    loader.demo(List.of(log(0, 100)));
    assertStored(0, 100);

    loader.demo(List.of());
    loader.ingest(List.of(log(100, 200)));
    assertThat(notes.lines()).singleElement().asString().contains("Removed the demo's");
    assertThatThrownBy(() -> loader.demo(List.of())).hasMessageContaining("--cluster");
    assertThatThrownBy(() -> loader.generate(5, 1)).hasMessageContaining("--cluster");
    assertStored(100, 200);
  }

  @Test
  void rowsFromElsewhereAreNotTakenForASample() throws IOException {
    loader.generate(50, 1);
    client.table(RawClicks.TABLE).mutate(RawClicks.put(new SessionGenerator(1, 2).next()));
    assertThatThrownBy(() -> loader.demo(List.of())).isInstanceOf(ClicksException.class);
    assertThat(sessions()).hasSize(51);
  }

  @Test
  void refusesAnotherTableOfTheSameName() {
    client.admin().createTable("raw_clicks", TableSchema.builder().family("f").build(), List.of());
    List<AccessLog> logs = List.of(Logs.write(dir, List.of(line(1, NOON, "/"))));
    assertThatThrownBy(() -> loader.ingest(logs)).hasMessageContaining("has other columns");
  }

  /** A loader before whose first commit {@code other} runs. */
  private static ClickLoader overtakenBy(Callable<?> other) {
    return new ClickLoader(
        client,
        site.engines().get(0),
        site.hadoop,
        new Progress() {
          private boolean overtaken;

          @Override
          public void advance(String stage, double fraction) {
            if (stage.startsWith("Loading") && !overtaken) {
              overtaken = true;
              assertDoesNotThrow(other::call);
            }
          }

          @Override
          public void note(String message) {}
        });
  }

  private List<Day> summaryOnBothEngines() throws Exception {
    List<Day> days = summary(site.summaryJobs().get(0));
    client.admin().dropTable(ClickSummary.TABLE);
    assertThat(summary(site.summaryJobs().get(1))).isEqualTo(days);
    return days;
  }

  private List<Day> summary(SummaryJob engine) throws IOException {
    new Summarizer(client, site.hadoop, notes).run(engine, false);
    return NaiveModel.totals(ClickSummary.read(client));
  }

  private void assertStored(int from, int to) {
    assertThat(NaiveModel.unpack(sessions())).isEqualTo(NaiveModel.sessions(hits(from, to)));
  }

  private static List<Session> sessions() {
    try (RowScanner rows = client.table(RawClicks.TABLE).scan(RowSet.ALL, Selection.NEWEST)) {
      return rows.stream().map(RawClicks::session).toList();
    }
  }

  private List<Hit> hits(int from, int to) {
    return Logs.hits(log(from, to));
  }

  private AccessLog log(int from, int to) {
    return Logs.write(dir, lines.subList(from, to));
  }
}
