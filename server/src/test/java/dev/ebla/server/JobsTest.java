package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.failsWith;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.load;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.range;
import static dev.ebla.server.Fixtures.rows;
import static dev.ebla.server.Fixtures.stage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.Table;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.JobSnapshot;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.tablet.Slice;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import dev.ebla.server.node.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads, snapshots, and the collection of their files. The clock moves only when a test says. */
class JobsTest {
  private static final TestClock CLOCK = new TestClock();

  private static Path root;
  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static JobControl jobs;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    root = dir.resolve("data");
    cluster =
        EmbeddedCluster.start(
            dir,
            EmbeddedOptions.DEFAULTS
                .withServers(2)
                .withClock(CLOCK)
                .withSetting("compaction.max-depth", "2")
                .withSetting("collector.interval", "50ms"));
    client = EblaClient.connect(cluster.address());
    jobs = JobControl.of(client);
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void aLoadLiesBetweenEarlierAndLaterWrites() throws IOException {
    Table table = create("between", "m");
    LoadTicket ticket = jobs.beginLoad("between", "one");
    assertThat(ticket.tableIsEmpty()).isTrue();
    List<Slice> slices = stage(ticket, rows("loaded", "a", "z"));
    putAll(table, rows("before", "a", "b", "z"));
    assertThat(jobs.beginLoad("between", "two").tableIsEmpty()).isFalse();

    jobs.commitLoad(ticket.attemptId(), slices, RowSet.NONE);
    table.mutate(put("z", "after"));
    assertThat(contents(table)).isEqualTo(Map.of("a", "loaded", "b", "before", "z", "after"));
  }

  @Test
  void anOverwriteReplacesItsRangesAlone() throws IOException {
    Table table = create("overwrite", "c", "e");
    putAll(table, rows("old", "a", "b", "c", "d", "e", "f", "g"));
    load(client, "overwrite", rows("new", "b1"), RowSet.of(range("b", "d"), range("f", "g")));
    assertThat(contents(table))
        .isEqualTo(Map.of("a", "old", "b1", "new", "d", "old", "e", "old", "g", "old"));
    load(client, "overwrite", Map.of(), RowSet.ALL);
    assertThat(contents(table)).isEmpty();
  }

  @Test
  void aLoadIdIsAppliedOnce() throws Exception {
    Table table = create("once");
    LoadTicket first = jobs.beginLoad("once", "monday");
    LoadTicket rival = jobs.beginLoad("once", "monday");
    List<Slice> slices = stage(first, rows("first", "a", "b"));
    assertThat(jobs.commitLoad(first.attemptId(), slices, RowSet.ALL)).isTrue();
    table.mutate(put("a", "later"));

    assertThat(jobs.commitLoad(first.attemptId(), slices, RowSet.ALL)).isTrue();
    assertThat(jobs.commitLoad(rival.attemptId(), stage(rival, rows("rival", "c")), RowSet.ALL))
        .isFalse();
    jobs.abortLoad(first.attemptId());
    CLOCK.advance(Duration.ofDays(400));
    cluster.catchUp();
    assertThat(jobs.beginLoad("once", "monday").alreadyCommitted()).isTrue();
    assertThat(contents(table)).isEqualTo(Map.of("a", "later", "b", "first"));

    client.admin().dropTable("once");
    create("once");
    assertThat(jobs.beginLoad("once", "monday").alreadyCommitted()).isFalse();
  }

  @Test
  void aCommitOfFilesThatAreNotAsDescribedChangesNothing() throws IOException {
    Table table = create("refused");
    LoadTicket ticket = jobs.beginLoad("refused", "one");
    Slice good = stage(ticket, rows("v", "a")).get(0);
    Map.of(
            "is not in the attempt's folder",
            good.withFile("tables/1/x.sst"),
            "/../other.sst is not in",
            good.withFile(ticket.stagingFolder() + "/../other.sst"),
            "does not exist",
            good.withFile(ticket.stagingFolder() + "/other.sst"),
            "bytes, not 1",
            new Slice(good.groupId(), good.file(), 1, good.range(), 0),
            "locality group",
            new Slice(99, good.file(), good.fileBytes(), good.range(), 0))
        .forEach((problem, bad) ->
            assertThatThrownBy(
                    () -> jobs.commitLoad(ticket.attemptId(), List.of(good, bad), RowSet.NONE))
                .matches(failsWith(Code.INVALID_ARGUMENT))
                .hasMessageContaining(problem));
    assertThatThrownBy(
            () -> jobs.commitLoad(ticket.attemptId(), Collections.nCopies(1001, good), RowSet.NONE))
        .hasMessageContaining("1001 files overlap");
    assertThat(table.count()).isZero();

    jobs.commitLoad(ticket.attemptId(), List.of(good), RowSet.NONE);
    assertThat(root.resolve(ticket.stagingFolder())).doesNotExist();
    assertThat(contents(table)).isEqualTo(rows("v", "a"));
  }

  @Test
  void aLoadSpansHundredsOfTablets() throws IOException {
    Table table = create("many");
    String[] keys = IntStream.range(0, 300).mapToObj("k%03d"::formatted).toArray(String[]::new);
    LoadTicket ticket = jobs.beginLoad("many", "one");
    client.admin().split("many", keys(keys));
    jobs.commitLoad(ticket.attemptId(), stage(ticket, rows("v", keys)), RowSet.NONE);
    assertThat(client.admin().tablets("many")).hasSize(301);
    assertThat(contents(table)).isEqualTo(rows("v", keys));
    client.admin().dropTable("many");
  }

  @Test
  void aRenewedAttemptOutlivesItsLeaseAndAnAbandonedOneIsRemoved() throws Exception {
    Table table = create("leases");
    LoadTicket slow = jobs.beginLoad("leases", "slow");
    LoadTicket abandoned = jobs.beginLoad("leases", "abandoned");
    List<Slice> kept = stage(slow, rows("slow", "a"));
    List<Slice> lost = stage(abandoned, rows("abandoned", "b"));
    for (int i = 0; i < 3; i++) {
      CLOCK.advance(Duration.ofHours(20));
      jobs.renewLoad(slow.attemptId());
      cluster.catchUp();
    }
    assertThat(root.resolve(abandoned.stagingFolder())).doesNotExist();
    assertThatThrownBy(() -> jobs.commitLoad(abandoned.attemptId(), lost, RowSet.NONE))
        .matches(failsWith(Code.NOT_FOUND));
    assertThat(jobs.commitLoad(slow.attemptId(), kept, RowSet.NONE)).isTrue();
    assertThat(contents(table)).isEqualTo(rows("slow", "a"));
  }

  @Test
  void snapshotsHoldEveryAcknowledgedWriteAndLoadsWhole() throws Exception {
    Table table = create("busy", "1", "2");
    CompletableFuture<Void> loads =
        CompletableFuture.runAsync(() -> {
          for (int n = 0; n < 15; n++) {
            try {
              load(client, "busy", rows("load" + n, "0", "1", "2"), RowSet.NONE);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        });
    try (Writers writers = new Writers(table, 3)) {
      do {
        Map<String, String> before = writers.acknowledged();
        JobSnapshot snapshot = jobs.openSnapshot("busy", RowSet.ALL);
        Map<String, String> seen = contents(snapshot);
        assertThat(seen.entrySet().containsAll(before.entrySet())).isTrue();
        assertThat(seen.get("0")).isEqualTo(seen.get("1")).isEqualTo(seen.get("2"));
        jobs.releaseSnapshot(snapshot.id());
      } while (!loads.isDone());
      loads.join();
      Map<String, String> expected = writers.stop();
      expected.putAll(rows("load14", "0", "1", "2"));
      assertThat(contents(table)).isEqualTo(expected);
    }
  }

  @Test
  void aSnapshotListsOnlyTheTabletsInRange() throws IOException {
    putAll(create("part", "c", "e"), rows("v", "a", "c", "d", "e"));
    assertThat(contents(jobs.openSnapshot("part", RowSet.of(range("d", "e")))))
        .containsOnlyKeys("c", "d");
    assertThat(contents(jobs.openSnapshot("part", RowSet.NONE))).isEmpty();
  }

  @Test
  void compactedFilesGoOnceNoSnapshotHoldsThem() throws Exception {
    Table table = create("compacted");
    putAll(table, rows("first", "a", "z"));
    JobSnapshot snapshot = jobs.openSnapshot("compacted", RowSet.ALL);
    Path held = sstables(table).get(0);
    for (int n = 0; n < 12; n++) {
      putAll(table, rows("v" + n, "a", "z"));
      client.admin().flush("compacted");
    }
    cluster.killMaster();
    cluster.startMaster();
    cluster.catchUp();
    assertThat(sstables(table)).contains(held).hasSizeBetween(2, 3);
    assertThat(contents(snapshot)).isEqualTo(rows("first", "a", "z"));

    CLOCK.advance(Duration.ofHours(25));
    cluster.catchUp();
    assertThatThrownBy(() -> jobs.renewSnapshot(snapshot.id())).matches(failsWith(Code.NOT_FOUND));
    assertThat(held).doesNotExist();
    assertThat(contents(table)).isEqualTo(rows("v11", "a", "z"));
  }

  @Test
  void whatAnOverwriteOrADropRemovesStaysForThreeDays() throws Exception {
    Table table = create("undo", "m");
    putAll(table, rows("old", "a", "z"));
    load(client, "undo", rows("new", "b"), RowSet.ALL);
    assertThat(sstables(table)).hasSize(3);
    CLOCK.advance(Duration.ofDays(2));
    table.mutate(put("y", "unflushed"));
    client.admin().dropTable("undo");
    cluster.catchUp();
    assertThat(sstables(table)).hasSize(4);

    CLOCK.advance(Duration.ofDays(2));
    cluster.catchUp();
    Path manifest = filesIn(folder(table), ".manifest").get(0);
    assertThat(
            contents(
                new JobSnapshot(
                    "", root.toUri(), root.relativize(manifest).toString(), Bytes.EMPTY)))
        .isEqualTo(Map.of("b", "new", "y", "unflushed"));
    assertThat(sstables(table)).hasSize(2);

    CLOCK.advance(Duration.ofDays(2));
    cluster.catchUp();
    assertThat(folder(table)).doesNotExist();
  }

  private static Table create(String name, String... splits) {
    client.admin().createTable(name, SCHEMA, keys(splits));
    return client.table(name);
  }

  private static Path folder(Table table) {
    return root.resolve(Folders.table(table.descriptor().id()));
  }

  private static List<Path> sstables(Table table) {
    return filesIn(folder(table), ".sst");
  }
}
