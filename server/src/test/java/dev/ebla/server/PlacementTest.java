package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.failsWith;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.ServerStatus;
import dev.ebla.client.Table;
import dev.ebla.client.TabletEvent;
import dev.ebla.client.TabletLocation;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import dev.ebla.server.node.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Splits, merges, moves and compactions, on one cluster of three servers. */
class PlacementTest {
  private static final TestClock CLOCK = new TestClock();
  private static final Map<String, String> ROWS = rows("v", "a", "c", "e", "g", "i", "k");

  private static Path root;
  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Admin admin;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    root = dir.resolve("data");
    cluster =
        EmbeddedCluster.start(
            dir,
            EmbeddedOptions.DEFAULTS
                .withServers(3)
                .withClock(CLOCK)
                .withSetting("compaction.major-delay", "1ms")
                .withSetting("balancer.interval", "300ms"));
    client = EblaClient.connect(cluster.address());
    admin = client.admin();
  }

  @AfterEach
  void dropTables() {
    admin.tables().forEach(admin::dropTable);
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void splitsAndMergesShareFilesAndLeaveEvents() {
    Table table = create();
    admin.flush("t");
    List<Path> files = filesOf(table);

    admin.split("t", keys("b", "f"));
    assertThat(admin.tablets("t")).hasSize(3);
    assertThat(admin.events("t"))
        .extracting(TabletEvent::kind)
        .contains("created", "opened", "flushed", "split");
    admin.merge("t");
    assertThat(admin.tablets("t")).extracting(TabletLocation::range).containsExactly(RowRange.ALL);
    assertThat(admin.events("t")).extracting(TabletEvent::kind).contains("merged");
    admin.split("t", keys("f"));

    assertThat(admin.tablets("t")).as("split again where it was merged").hasSize(2);
    assertThat(contents(table)).isEqualTo(ROWS);
    assertThat(filesOf(table)).hasSize(1).isEqualTo(files);
  }

  @Test
  void writersAndSnapshotsSeeEachRowOnceWhileTabletsSplitAndMerge() throws Exception {
    admin.createTable("t", SCHEMA, List.of());
    Table table = client.table("t");
    JobControl jobs = JobControl.of(client);
    try (Writers writers = new Writers(table, 4)) {
      CompletableFuture<Void> reshaping =
          CompletableFuture.runAsync(() -> {
            for (int round = 0; round < 4; round++) {
              admin.split("t", keys("1", "2-" + round, "3"));
              admin.merge("t");
            }
          });
      do {
        writers.awaitMore(10);
        Map<String, String> before = writers.acknowledged();
        assertThat(contents(jobs.openSnapshot("t", RowSet.ALL))).containsAllEntriesOf(before);
        assertThat(contents(table)).containsAllEntriesOf(before);
      } while (!reshaping.isDone());
      reshaping.join();
      Map<String, String> all = writers.stop();
      assertThat(contents(table)).isEqualTo(all);
    }
  }

  @Test
  void aDrainMovesTabletsUnderWritersAndReplaysNoLog() throws Exception {
    admin.createTable("t", SCHEMA, keys("1", "2"));
    String drained = cluster.serverAddress(0);
    try (Writers writers = new Writers(client.table("t"), 3)) {
      writers.awaitMore(100);
      assertThat(serversOf("t")).contains(drained);
      admin.drain(drained);
      writers.awaitMore(100);
      Map<String, String> all = writers.stop();
      assertThat(contents(client.table("t"))).isEqualTo(all);
    }
    admin.createTable("later", SCHEMA, keys("1", "2"));

    assertThat(serversOf("t")).doesNotContain(drained);
    assertThat(serversOf("later")).doesNotContain(drained);
    assertThat(admin.events("t"))
        .extracting(TabletEvent::kind)
        .contains("released")
        .doesNotContain("recovered");
    assertThat(admin.servers())
        .filteredOn(one -> one.state() == ServerStatus.State.DRAINED)
        .extracting(ServerStatus::server)
        .containsExactly(drained);
    assertThatThrownBy(() -> admin.drain("nowhere:1"))
        .matches(failsWith(Code.NOT_FOUND))
        .hasMessageContaining(drained);
    admin.drain(cluster.serverAddress(1));
    assertThatThrownBy(() -> admin.drain(cluster.serverAddress(2)))
        .matches(failsWith(Code.CONFLICT));

    for (int server = 0; server < 2; server++) {
      cluster.stopServer(server);
      cluster.startServer(server);
    }
    await().atMost(Duration.ofMinutes(1)).until(() -> Set.copyOf(serversOf("t")).size() == 3);
  }

  @Test
  void aServerThatStopsHandsItsTabletsOverEvenWithoutAMaster() throws IOException {
    Table table = create("b", "d", "f", "h", "j");
    cluster.killMaster();
    try {
      for (int server = 0; server < 3; server++) {
        cluster.stopServer(server);
        cluster.startServer(server);
        assertThat(contents(table)).isEqualTo(ROWS);
      }
    } finally {
      cluster.startMaster();
    }
    assertThat(admin.events("t")).extracting(TabletEvent::kind).doesNotContain("recovered");
  }

  @Test
  void twoHotTabletsOnOneServerAreParted() throws Exception {
    Table table = create("b", "d", "f", "h", "j");
    cluster.catchUp();
    List<String> servers = serversOf("t");
    List<String> keys = List.copyOf(ROWS.keySet());
    int other = servers.lastIndexOf(servers.get(0));
    assertThat(other).isPositive();
    List<Bytes> hot =
        Collections.nCopies(100, keys(keys.get(0), keys.get(other))).stream()
            .flatMap(List::stream)
            .toList();

    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> {
          table.getAll(hot, Selection.NEWEST);
          List<String> now = serversOf("t");
          return !now.get(0).equals(now.get(other));
        });
  }

  @Test
  void aMajorCompactionErasesDeletedCellsFromTheDisk() throws Exception {
    Table table = createWithDeletedRow();
    admin.compact("t");
    cluster.catchUp();

    assertThat(filesOf(table)).hasSize(1);
    assertThat(Files.size(filesOf(table).get(0))).isLessThan(10_000);
    assertThat(contents(table)).isEqualTo(ROWS);
  }

  @Test
  void aChangedTabletGetsOneMajorCompactionWithinAWeek() throws Exception {
    Table table = createWithDeletedRow();
    admin.flush("t");
    CLOCK.advance(Duration.ofDays(5));
    cluster.catchUp();
    assertThat(majorCompactions()).isZero();

    CLOCK.advance(Duration.ofDays(2).plusMinutes(1));
    await().atMost(Duration.ofMinutes(1)).until(() -> majorCompactions() > 0);
    CLOCK.advance(Duration.ofDays(30));
    cluster.catchUp();

    assertThat(majorCompactions()).as("nothing has changed since").isEqualTo(1);
    assertThat(filesOf(table)).hasSize(1);
    assertThat(contents(table)).isEqualTo(ROWS);
  }

  private static Table create(String... splits) {
    admin.createTable("t", SCHEMA, keys(splits));
    putAll(client.table("t"), ROWS);
    return client.table("t");
  }

  private static Table createWithDeletedRow() throws IOException {
    Table table = create();
    byte[] noise = new byte[100_000];
    new Random(1).nextBytes(noise);
    table.mutate(RowMutation.builder("b").set("f", Bytes.EMPTY, Bytes.wrap(noise)).build());
    admin.flush("t");
    table.mutate(RowMutation.builder("b").deleteRow().build());
    assertThat(Files.size(filesOf(table).get(0))).isGreaterThan(noise.length);
    return table;
  }

  private static long majorCompactions() {
    return admin.events("t").stream().filter(event -> event.detail().startsWith("major")).count();
  }

  private static List<String> serversOf(String table) {
    return admin.tablets(table).stream().map(TabletLocation::server).toList();
  }

  private static List<Path> filesOf(Table table) {
    return filesIn(root.resolve(Folders.table(table.descriptor().id())), ".sst");
  }
}
