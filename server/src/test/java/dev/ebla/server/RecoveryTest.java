package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.failsWith;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.load;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.rows;
import static dev.ebla.server.Fixtures.stage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.Table;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import dev.ebla.server.node.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
  private static final EmbeddedOptions TWO_SERVERS = EmbeddedOptions.DEFAULTS.withServers(2);

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesLoadsAndSplitsSurviveARestart(boolean crash) throws IOException {
    Map<String, String> expected = new TreeMap<>();
    for (int run = 0; run < 3; run++) {
      try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, TWO_SERVERS);
          EblaClient client = EblaClient.connect(cluster.address())) {
        if (run == 0) {
          client.admin().createTable("t", SCHEMA, keys("g", "p"));
        }
        Table table = client.table("t");
        assertThat(contents(table)).isEqualTo(expected);
        load(client, "t", rows("loaded" + run, "a", "h" + run, "x"), RowSet.NONE);
        expected.putAll(rows("loaded" + run, "a", "h" + run, "x"));
        client.admin().split("t", keys("h" + run, "c"));
        putAll(table, rows("put" + run, "b" + run, "i", "x"));
        expected.putAll(rows("put" + run, "b" + run, "i", "x"));
        assertThat(contents(table)).isEqualTo(expected);
        if (crash) {
          cluster.kill();
        }
      }
      assertThat(filesIn(dir.resolve("data/logs"), ".log").isEmpty()).isEqualTo(!crash);
    }
  }

  @Test
  void noAcknowledgedWriteIsLostAsServersAndTheMasterDieUnderLoad() throws Exception {
    EmbeddedOptions options =
        TWO_SERVERS
            .withServers(3)
            .withSetting("flush.size", "16k")
            .withSetting("log.file-size", "8k");
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, options);
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("t", SCHEMA, keys("1", "2", "3"));
      Table table = client.table("t");
      JobControl jobs = JobControl.of(client);
      try (Writers writers = new Writers(table, 4)) {
        for (int round = 0; round < 6; round++) {
          writers.awaitMore(300);
          Map<String, String> loaded = rows("load" + round, "0", "1", "2", "3");
          LoadTicket ticket = jobs.beginLoad("t", "load" + round);
          List<Slice> staged = stage(ticket, loaded);
          CompletableFuture<Boolean> commit =
              CompletableFuture.supplyAsync(
                  () -> jobs.commitLoad(ticket.attemptId(), staged, RowSet.NONE));
          if (round == 4) {
            cluster.stopServer(round % 3);
          } else {
            cluster.killServer(round % 3);
          }
          cluster.startServer(round % 3);
          assertThat(commit.join()).isTrue();
          assertThat(contents(table)).containsAllEntriesOf(loaded);
        }
        client.admin().flush("t");
        cluster.catchUp();
        assertThat(dir.resolve("data/logs").toFile().list())
            .as("the live servers' logs")
            .hasSize(3);
        cluster.killMaster();
        writers.awaitMore(300);
        Map<String, String> expected = writers.stop();
        expected.putAll(rows("load5", "0", "1", "2", "3"));
        assertThat(contents(table)).isEqualTo(expected);
      }
    }
  }

  @Test
  void theSurvivorsSortALogOfManyFiles() throws IOException {
    EmbeddedOptions options =
        TWO_SERVERS
            .withServers(3)
            .withSetting("log.file-size", "2k")
            .withSetting("log.max-files", "1000");
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, options);
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("t", SCHEMA, keys("1", "2", "3", "4", "5", "6", "7", "8"));
      Table table = client.table("t");
      Map<String, String> expected = new TreeMap<>();
      for (int round = 0; round < 10; round++) {
        Map<String, String> more =
            rows(
                round + "v".repeat(500),
                IntStream.range(10 * round, 100)
                    .mapToObj(i -> i % 9 + "-" + i)
                    .toArray(String[]::new));
        putAll(table, more);
        expected.putAll(more);
      }
      cluster.killServer(1);

      assertThat(contents(table)).isEqualTo(expected);
      assertThat(filesIn(dir.resolve("data/logs"), ".sorted")).hasSizeGreaterThan(5);
    }
  }

  @Test
  void aWriteWinsOverEarlierOnesAfterTheClockHasRunBack() throws IOException {
    TestClock clock = new TestClock();
    for (int run = 0; run < 4; run++) {
      try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, TWO_SERVERS.withClock(clock));
          EblaClient client = EblaClient.connect(cluster.address())) {
        if (run == 0) {
          client.admin().createTable("t", SCHEMA, List.of());
        }
        client.admin().tablets("t");
        clock.advance(Duration.ofHours(1));
        client.table("t").mutate(put("a", "run" + run));
        assertThat(contents(client.table("t"))).isEqualTo(rows("run" + run, "a"));
        if (run % 2 == 0) {
          cluster.kill();
        }
      }
      clock.advance(Duration.ofDays(-1));
    }
  }

  @Test
  void writersOutrunASmallBudgetAndTheLogStaysShort() throws Exception {
    EmbeddedOptions options =
        EmbeddedOptions.DEFAULTS
            .withSetting("memtables.size", "512k")
            .withSetting("log.file-size", "64k")
            .withSetting("log.max-files", "2");
    Map<String, String> rows =
        rows(
            "v".repeat(1000),
            IntStream.range(0, 4000).mapToObj(i -> "r" + i).toArray(String[]::new));
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, options);
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("t", SCHEMA, keys("b"));
      // This tablet is too small to be flushed for its memory, but holds the oldest log file.
      client.table("t").mutate(put("a", "idle"));
      putAll(client.table("t"), rows);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> filesIn(dir.resolve("data/logs"), ".log").size() <= 3);
      cluster.killServer(0);
      cluster.startServer(0);
      rows.put("a", "idle");
      assertThat(contents(client.table("t"))).isEqualTo(rows);
    }
  }

  @Test
  void smallAppendsToALargeValueKeepToTheBudget() throws Exception {
    EmbeddedOptions options = EmbeddedOptions.DEFAULTS.withSetting("memtables.size", "1m");
    Bytes row = Bytes.utf8("r");
    Bytes q = Bytes.utf8("q");
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, options);
        EblaClient client = EblaClient.connect(cluster.address())) {
      TableSchema everyVersion = TableSchema.builder().family("f").build();
      long tableId = client.admin().createTable("t", everyVersion, List.of()).id();
      Path obstacleToFlushes = dir.resolve("data").resolve(Folders.table(tableId));
      Files.deleteIfExists(obstacleToFlushes);
      Files.createDirectories(obstacleToFlushes.getParent());
      Files.createFile(obstacleToFlushes);
      Table table = client.table("t");
      table.mutate(put("r", "v".repeat(100_000)));
      LongSupplier memtables = () -> client.admin().servers().get(0).memtableBytes();

      List<CompletableFuture<Bytes>> appends =
          Stream.generate(() -> table.appendAsync(row, "f", q, q)).limit(30).toList();

      await().atMost(Duration.ofMinutes(1)).until(() -> memtables.getAsLong() > 1 << 20);
      await().during(Duration.ofMillis(300)).until(() -> memtables.getAsLong() < 2 << 20);
      Files.delete(obstacleToFlushes);
      assertThat(appends)
          .extracting(append -> append.join().size())
          .containsExactlyInAnyOrderElementsOf(
              IntStream.rangeClosed(100_001, 100_030).boxed().toList());
    }
  }

  @Test
  void aQuietTabletDoesNotKeepALongLogForRecoveryToSort() throws IOException {
    EmbeddedOptions options =
        EmbeddedOptions.DEFAULTS
            .withSetting("log.file-size", "8k")
            .withSetting("log.max-files", "1000");
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, options);
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("quiet", SCHEMA, List.of());
      client.admin().createTable("busy", SCHEMA, List.of());
      client.table("quiet").mutate(put("a", "v"));
      for (int i = 0; i < 30; i++) {
        client.table("busy").mutate(put("r" + i, "v".repeat(9_000)));
      }
      assertThat(filesIn(dir.resolve("data/logs"), ".log")).hasSizeGreaterThan(25);

      client.admin().flush("busy");

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> filesIn(dir.resolve("data/logs"), ".log").size() <= 3);
    }
  }

  @Test
  void aDamagedLogIsAnErrorUntilItIsPutRight() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir);
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("t", SCHEMA, List.of());
      putAll(client.table("t"), rows("precious", "a", "b"));
      cluster.kill();
    }
    Path log = filesIn(dir.resolve("data/logs"), ".log").get(0);
    byte[] whole = Files.readAllBytes(log);
    byte[] damaged = whole.clone();
    damaged[whole.length / 2] ^= 1;
    Files.write(log, damaged);
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir);
        EblaClient client = EblaClient.connect(cluster.address())) {
      assertThatThrownBy(client.table("t")::count)
          .matches(failsWith(Code.STORAGE))
          .hasMessageContaining(log.getFileName() + " is damaged");
    }
    Files.write(filesIn(dir.resolve("data/logs"), ".log").get(0), whole);
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir);
        EblaClient client = EblaClient.connect(cluster.address())) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreException(EblaException.class)
          .until(() -> contents(client.table("t")).equals(rows("precious", "a", "b")));
    }
  }

  @Test
  void aLostLogHarmsOnlyItsOwnTabletsAndTheirTableCanBeDropped() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, TWO_SERVERS);
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("safe", SCHEMA, keys("m"));
      client.admin().tablets("safe");
      client.table("safe").mutate(put("a", "v"));
      cluster.startServer(2);
      client.admin().createTable("lost", SCHEMA, List.of());
      Table lost = client.table("lost");
      lost.mutate(put("a", "v"));
      String port = "_" + HostAndPort.fromString(cluster.serverAddress(2)).getPort() + "-";
      cluster.killMaster();
      cluster.killServer(2);
      Path log =
          filesIn(dir.resolve("data/logs"), ".log").stream()
              .map(Path::getParent)
              .filter(folder -> folder.getFileName().toString().contains(port))
              .findFirst()
              .orElseThrow();
      Files.move(log, dir.resolve("elsewhere"));
      cluster.startMaster();

      assertThatThrownBy(lost::count)
          .matches(failsWith(Code.STORAGE))
          .hasMessageContaining("is missing");
      assertThat(contents(client.table("safe"))).isEqualTo(rows("v", "a"));
      client.admin().dropTable("lost");
      assertThat(client.admin().tables()).containsExactly("safe");
    }
  }

  @Test
  void aCallGivesUpAtItsTimeoutAndSaysWhy() throws IOException {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir);
        EblaClient patient = EblaClient.connect(cluster.address());
        EblaClient client = EblaClient.connect(cluster.address(), Duration.ofMillis(300))) {
      patient.admin().createTable("t", SCHEMA, List.of());
      patient.admin().tablets("t");
      cluster.stopServer(0);
      assertThatThrownBy(() -> client.table("t").mutate(put("a", "b")))
          .matches(failsWith(Code.TIMED_OUT))
          .hasMessageContaining("has no server");
    }
  }

  @Test
  void aRootIsNeverUsedWithAnotherClustersZooKeeper() throws IOException {
    EmbeddedCluster.start(dir.resolve("one")).close();
    Configuration hadoop = new Configuration();
    EmbeddedOptions stolen = TWO_SERVERS.withRoot(dir.resolve("one/data").toUri(), hadoop);
    assertThatThrownBy(() -> EmbeddedCluster.start(dir.resolve("two"), stolen))
        .hasMessageContaining("holds a cluster that this ZooKeeper does not know");
    EmbeddedOptions foreign = TWO_SERVERS.withRoot(dir.toUri(), hadoop);
    assertThatThrownBy(() -> EmbeddedCluster.start(dir.resolve("two"), foreign))
        .hasMessageContaining("a new cluster needs an empty folder");

    Files.move(dir.resolve("one"), dir.resolve("moved here"));
    EmbeddedCluster.start(dir.resolve("moved here")).close();
  }
}
