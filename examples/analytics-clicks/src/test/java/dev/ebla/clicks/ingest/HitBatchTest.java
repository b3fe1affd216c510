package dev.ebla.clicks.ingest;

import static dev.ebla.clicks.Logs.NOON;
import static dev.ebla.clicks.Logs.line;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.clicks.Logs;
import dev.ebla.clicks.NaiveModel;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HitBatchTest {
  private static final String A = line(1, NOON, "/a");
  private static final String B = line(1, NOON + 1, "/b");
  private static final String C = line(1, NOON + 2, "/c");

  private final MemoryStore store = new MemoryStore();
  @TempDir Path dir;

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void cuttingReorderingAndRepeatingALogChangesNothing(int seed) throws IOException {
    Random random = new Random(seed);
    checkAnyWayOfIngesting(Logs.random(random, 400), random);
  }

  @Test
  void norDoesItChangeARealLog() throws IOException {
    checkAnyWayOfIngesting(
        Files.readAllLines(Path.of(Logs.real("company-week.log").file())), new Random(1));
    assertThat(store.sessions).hasSize(2235);
  }

  private void checkAnyWayOfIngesting(List<String> lines, Random random) throws IOException {
    List<AccessLog> files = new ArrayList<>();
    for (List<String> piece : random.nextBoolean() ? cut(lines, random) : deal(lines, random)) {
      files.add(Logs.write(dir, piece));
      while (random.nextBoolean()) {
        int sizeThen = random.nextBoolean() ? piece.size() : 2 + random.nextInt(piece.size() - 1);
        files.add(Logs.write(dir, piece.subList(0, sizeThen)));
      }
    }
    Collections.shuffle(files, random);
    for (int from = 0; from < files.size(); ) {
      int to = Math.min(files.size(), from + 1 + random.nextInt(3));
      store.ingest(dir, files.subList(from, to));
      from = to;
    }

    AccessLog whole = Logs.write(dir, lines);
    assertThat(NaiveModel.unpack(store.sessions.values()))
        .isEqualTo(NaiveModel.sessions(Logs.hits(whole)));
    MemoryStore atOnce = new MemoryStore();
    atOnce.ingest(dir, List.of(whole));
    assertThat(store.sessions).isEqualTo(atOnce.sessions);
    assertThat(store.ingest(dir, List.of(whole)))
        .isEqualTo(new IngestResult(0, lines.size(), 0, 0));
  }

  /** As rotation does. */
  private static List<List<String>> cut(List<String> lines, Random random) {
    List<List<String>> pieces = new ArrayList<>();
    for (int from = 0; from < lines.size(); ) {
      int to = from + 5 + random.nextInt(lines.size() / 3);
      to = to + 5 > lines.size() ? lines.size() : to;
      pieces.add(lines.subList(from, to));
      from = to;
    }
    return pieces;
  }

  /** As a load balancer does. */
  private static List<List<String>> deal(List<String> lines, Random random) {
    List<List<String>> servers = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    lines.forEach(line -> servers.get(random.nextInt(servers.size())).add(line));
    return servers;
  }

  @Test
  void aGapOfThirtyMinutesContinuesASessionAndASecondMoreEndsIt() throws IOException {
    ingest(List.of(A));
    ingest(List.of(line(1, NOON + 1800, "/")));
    ingest(List.of(line(1, NOON + 3601, "/")));
    assertThat(store.sessions.values()).extracting(Session::hits).containsExactlyInAnyOrder(2L, 1L);
  }

  @Test
  void aLateHitJoinsTwoSessionsAndRewritesNoOther() throws IOException {
    ingest(List.of(A, line(2, NOON + 1800, "/"), line(1, NOON + 3600, "/")));
    assertThat(ingest(List.of(line(1, NOON + 1800, "/")))).isEqualTo(new IngestResult(1, 0, 0, 1));
    assertThat(store.sessions.values()).extracting(Session::hits).containsExactlyInAnyOrder(3L, 1L);
  }

  @Test
  void identicalLinesOnEitherSideOfACutAreSeparateHits() throws IOException {
    ingest(List.of(A, B, B));
    assertThat(ingest(List.of(B)).added()).isEqualTo(1);
    assertThat(ingest(List.of(B, B, C)).added()).isEqualTo(2);
  }

  @Test
  void aLogMayGrowByALineThatItAlreadyHas() throws IOException {
    ingest(List.of(A, B));
    assertThat(ingest(List.of(A, B, B))).isEqualTo(new IngestResult(1, 2, 0, 1));
  }

  @Test
  void twoServersMayLogTheSameMonitorAtTheSameSeconds() throws IOException {
    List<String> checks = IntStream.range(0, 50).mapToObj(i -> line(9, NOON + i, "/up")).toList();
    for (String last : List.of(A, B)) {
      List<String> log = new ArrayList<>(checks);
      log.add(last);
      assertThat(ingest(log).added()).isEqualTo(51);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void logsThatOverlapCountEachHitOnce(int seed) throws IOException {
    Random random = new Random(seed);
    List<String> lines = Logs.random(random, 300);
    ingest(lines.subList(100, 200));
    ingest(lines.subList(0, 120 + random.nextInt(30)));
    ingest(lines.subList(180 - random.nextInt(30), 280));
    ingest(lines);
    assertThat(NaiveModel.unpack(store.sessions.values()))
        .isEqualTo(NaiveModel.sessions(Logs.hits(Logs.write(dir, lines))));
  }

  @Test
  void norDoTheyRepeatEachOtherWithSeveralMonitors() throws IOException {
    List<String> checks =
        IntStream.range(0, 60).mapToObj(i -> line(10 + i % 3, NOON + i, "/up" + i % 3)).toList();
    for (String last : List.of(A, B)) {
      List<String> log = new ArrayList<>(checks);
      log.add(last);
      assertThat(ingest(log).added()).isEqualTo(61);
    }
  }

  @Test
  void anOverlapIsFoundInALogOfOneRequestLine() throws IOException {
    List<String> calls = IntStream.range(0, 60).mapToObj(i -> line(i, NOON + i, "/api")).toList();
    ingest(calls.subList(0, 40));

    assertThat(ingest(calls.subList(30, 60)).added()).isEqualTo(20);
  }

  @Test
  void aLogWhoseLoadNeverCommittedCountsWhenItComesAgain() throws IOException {
    ingest(List.of(A, B));
    store.sessions.clear();
    assertThat(ingest(List.of(A, B, C)).added()).isEqualTo(3);
  }

  @Test
  void sortsHitsThatAreLargerThanItsBuffers() throws IOException {
    List<String> lines =
        IntStream.range(0, 9).mapToObj(i -> line(i % 2, NOON - i, "/".repeat(9000 * i))).toList();
    ingest(lines);
    assertThat(NaiveModel.unpack(store.sessions.values()))
        .isEqualTo(NaiveModel.sessions(Logs.hits(Logs.write(dir, lines))));
  }

  private IngestResult ingest(List<String> lines) throws IOException {
    return store.ingest(dir, List.of(Logs.write(dir, lines)));
  }
}
