package dev.ebla.batch;

import static dev.ebla.batch.TextTables.CONF;
import static dev.ebla.batch.TextTables.SCHEMA;
import static dev.ebla.batch.TextTables.contents;
import static dev.ebla.batch.TextTables.keys;
import static dev.ebla.batch.TextTables.load;
import static dev.ebla.batch.TextTables.put;
import static dev.ebla.batch.TextTables.read;
import static dev.ebla.batch.TextTables.rows;
import static dev.ebla.batch.TextTables.stage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.batch.load.Load;
import dev.ebla.batch.read.Served;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.client.LoadInfo;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on a cluster that changes under them. */
class JobCasesTest {
  private static final LoadOptions UPSERT = LoadOptions.upsert();
  private static final String[] DIGITS = "0 1 2 3 4 5 6 7 8 9".split(" ");
  private static Path root;

  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Admin admin;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    root = folder.resolve("data");
    cluster =
        EmbeddedCluster.start(
            folder,
            EmbeddedOptions.DEFAULTS.withServers(2).withSetting("collector.interval", "100ms"));
    client = EblaClient.connect(cluster.address());
    admin = client.admin();
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.kill();
  }

  @Test
  void eachJobSeesOneSnapshotWhileWritersSplitsMergesMovesAndLoadsGoOn() throws Exception {
    admin.createTable("busy", SCHEMA, keys("5"));
    Table table = client.table("busy");
    load(client, "busy", rows("0", DIGITS), UPSERT);
    RowSet loaded = new RowSet(keys(DIGITS).stream().map(RowRange::row).toList());
    AtomicInteger written = new AtomicInteger();
    AtomicInteger loads = new AtomicInteger();
    AtomicInteger reshapes = new AtomicInteger();
    Random random = new Random(1);
    AtomicBoolean stopped = new AtomicBoolean();
    List<CompletableFuture<?>> others =
        List.of(
            repeat(
                stopped,
                () -> {
                  table.mutate(put(writtenKey(written.get()), "w"));
                  return written.incrementAndGet();
                }),
            repeat(
                stopped,
                () -> {
                  load(client, "busy", rows("" + (loads.get() + 1), DIGITS), UPSERT);
                  return loads.incrementAndGet();
                }),
            repeat(
                stopped,
                () -> {
                  admin.split(
                      "busy",
                      keys(
                          "" + random.nextInt(10),
                          random.nextInt(10) + "-",
                          "" + random.nextInt(10)));
                  if (reshapes.get() % 4 == 1) { // hands its tablets to the other server
                    int server = reshapes.get() / 4 % 2;
                    cluster.stopServer(server);
                    cluster.startServer(server);
                  }
                  admin.merge("busy");
                  return reshapes.incrementAndGet();
                }));
    try {
      for (int jobs = 0;
          (jobs < 10 || reshapes.get() < 8) && others.stream().noneMatch(CompletableFuture::isDone);
          jobs++) {
        int writtenBefore = written.get();
        int loadsBefore = loads.get();
        Snapshot snapshot = Snapshot.open(client, "busy", RowSet.ALL, CONF);
        List<Split> splits = snapshot.splits(RowSet.ALL, 4, 2000);
        List<Row> firstTry = read(splits, CONF, Selection.NEWEST);
        List<Row> few =
            read(
                Snapshot.openFew(client, "busy", loaded, Selection.NEWEST, CONF)
                    .splits(loaded, 1, 1 << 20),
                CONF,
                Selection.NEWEST);
        assertThat(read(splits, CONF, Selection.NEWEST)).as("retried tasks").isEqualTo(firstTry);
        snapshot.release();

        List<String> seen = firstTry.stream().map(row -> row.key().toUtf8()).toList();
        assertThat(seen).isSorted().doesNotHaveDuplicates();
        assertThat(
                Set.copyOf(seen)
                    .containsAll(
                        IntStream.range(0, writtenBefore)
                            .mapToObj(JobCasesTest::writtenKey)
                            .toList()))
            .isTrue();
        assertOneLoad(firstTry.stream().filter(row -> row.key().size() == 1).toList(), loadsBefore);
        assertOneLoad(few, loadsBefore);
      }
    } finally {
      stopped.set(true);
    }
    others.forEach(CompletableFuture::join);
    assertThat(table.count()).isEqualTo(written.get() + 10);
    admin.dropTable("busy");
  }

  @Test
  void aLoadWhoseReplyWasLostIsNotRepeatedAfterCompactionAndCollection() throws Exception {
    admin.createTable("lost", SCHEMA, keys("m"));
    Load load = Load.begin(client, "lost", UPSERT);
    List<Slice> slices = stage(load, rows("once", "a", "z"));
    load.commit(slices);
    admin.compact("lost");
    cluster.killMaster();
    cluster.startMaster();
    cluster.catchUp();

    assertThat(Load.resume(client, load.plan(), RowSet.NONE).commit(slices)).isTrue();
    assertThat(contents(client.table("lost"))).isEqualTo(rows("once", "a", "z"));
  }

  @Test
  void filesBuiltForOtherSplitsAreLoadedOnce() throws IOException {
    admin.createTable("reshaped", SCHEMA, keys("g", "p"));
    Map<String, String> rows = rows("v", "a", "c", "f", "g", "o", "p", "z");
    try (Load load = Load.begin(client, "reshaped", UPSERT)) {
      List<Slice> slices = stage(load, rows);
      admin.merge("reshaped");
      admin.split("reshaped", keys("c", "g"));
      assertThat(admin.tablets("reshaped"))
          .extracting(one -> one.range().start().toUtf8())
          .containsExactly("", "c", "g");
      load.commit(slices);
    }
    assertThat(contents(client.table("reshaped"))).isEqualTo(rows);
    assertThat(contents(Snapshot.open(client, "reshaped", RowSet.ALL, CONF))).isEqualTo(rows);
  }

  @Test
  void onlyTheWinningAttemptsFilesAreLoadedAndAFailedJobLeavesNothing() throws Exception {
    admin.createTable("attempts", SCHEMA, List.of());
    Path failed;
    try (Load load = Load.begin(client, "attempts", UPSERT)) {
      stage(load, rows("failed", "a"));
      failed = root.resolve(load.plan().stagingFolder());
      assertThat(failed).isNotEmptyDirectory();
    }
    assertThat(failed).doesNotExist();

    try (Load load = Load.begin(client, "attempts", UPSERT)) {
      stage(load, rows("v", "a")); // died halfway
      List<Slice> winner = stage(load, rows("v", "a", "b"));
      stage(load, rows("v", "a", "b")); // a speculative twin
      load.commit(winner);
    }
    cluster.catchUp();
    assertThat(contents(client.table("attempts"))).isEqualTo(rows("v", "a", "b"));
    try (Stream<Path> files =
        Files.walk(root.resolve("tables/" + admin.describeTable("attempts").id()))) {
      assertThat(files.filter(Files::isRegularFile)).hasSize(1);
    }
  }

  /** InterruptedWorkTest stops a master after each step; here one dies whenever it happens to. */
  @Test
  void aDriverAndAMasterThatDieDuringACommitLeaveAllOrNothing() throws Exception {
    admin.createTable("killed", SCHEMA, keys(DIGITS));
    Table table = client.table("killed");
    load(client, "killed", rows("0", DIGITS), UPSERT);
    for (int n = 1; n <= 6; n++) {
      LoadOptions options = UPSERT.overwriting(RowSet.ALL).withLoadId("load" + n);
      Map<String, String> rows = rows("" + n, DIGITS);
      CompletableFuture<?> commit;
      try (EblaClient driver = EblaClient.connect(cluster.address())) {
        Load load = Load.begin(driver, "killed", options);
        List<Slice> slices = stage(load, rows);
        commit = CompletableFuture.runAsync(() -> load.commit(slices));
        Thread.sleep(2L << n);
        if (n % 2 == 0) {
          cluster.killMaster();
          cluster.startMaster();
        }
      }
      commit.handle((result, failure) -> true).get();

      assertThat(contents(Snapshot.open(client, "killed", RowSet.ALL, CONF)))
          .isIn(rows("" + (n - 1), DIGITS), rows);
      load(client, "killed", rows, options);
      assertThat(contents(table)).isEqualTo(rows);
    }
    assertThat(admin.loads("killed")).filteredOn(LoadInfo::committed).hasSize(6);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOpenReaderKeepsTheOldValuesOfBothGroups(boolean served) throws Exception {
    String name = "open-" + served;
    TableSchema twoGroups =
        TableSchema.builder()
            .family("f", GcRule.parse("versions=1"))
            .family("g", GcRule.parse("versions=1"), "apart")
            .build();
    admin.createTable(name, twoGroups, keys("5"));
    Configuration conf = new Configuration(CONF);
    conf.setBoolean(Served.SETTING, served);
    loadBothGroups(name, "old");
    List<String> values = new ArrayList<>();
    for (Split split :
        Snapshot.open(client, name, RowSet.ALL, conf).splits(RowSet.ALL, 1, 1 << 30)) {
      try (SplitReader<Row> reader = SplitReader.ofRows(split, conf, Selection.NEWEST)) {
        for (Row row = reader.next(); row != null; row = reader.next()) {
          if (values.isEmpty()) {
            loadBothGroups(name, "new");
            admin.alterTable(
                name, change -> change.setRule("f", GcRule.KEEP_ALL)); // rewrites f alone
            cluster.catchUp();
          }
          row.cells().forEach(cell -> values.add(cell.value().toUtf8()));
        }
      }
    }
    assertThat(values).hasSize(20).containsOnly("old");
  }

  @Test
  void aJobOverExactlyTheRowAtASplitGetsIt() throws IOException {
    admin.createTable("edge", SCHEMA, keys("m"));
    load(client, "edge", rows("v", "l", "m", "m0"), UPSERT);
    RowSet row = RowSet.of(RowRange.row(Bytes.utf8("m")));
    assertThat(
            read(
                Snapshot.open(client, "edge", row, CONF).splits(row, 4, 1), CONF, Selection.NEWEST))
        .extracting(Row::key)
        .isEqualTo(keys("m"));
  }

  @Test
  @Tag("slow")
  void twoHundredFilesThatEachSpanTwoHundredTabletsLeaveServingHealthy() throws Exception {
    admin.createTable("spanned", SCHEMA, List.of());
    List<String> tablets = IntStream.range(0, 200).mapToObj("%03d"::formatted).toList();
    Table table = client.table("spanned");
    try (Load load = Load.begin(client, "spanned", UPSERT)) {
      List<Slice> slices = new ArrayList<>();
      for (int file = 0; file < 200; file++) {
        String suffix = "-" + file;
        slices.addAll(
            stage(
                load, rows("v", tablets.stream().map(key -> key + suffix).toArray(String[]::new))));
      }
      admin.split("spanned", tablets.stream().skip(1).map(Bytes::utf8).toList());
      load.commit(slices);
    }
    for (String key : tablets) {
      table.mutate(put(key, "written"));
      assertThat(table.get(Bytes.utf8(key + "-7"), Selection.NEWEST)).isPresent();
    }
    assertThat(table.count()).isEqualTo(200 * 201);

    cluster.catchUp();
    Snapshot snapshot = Snapshot.open(client, "spanned", RowSet.ALL, CONF);
    assertThat(snapshot.manifest().tablets())
        .allMatch(tablet -> tablet.stack().slices().size() < 20);
    assertThat(contents(snapshot)).hasSize(200 * 201);
    admin.dropTable("spanned");
  }

  private static void loadBothGroups(String table, String value) throws IOException {
    try (BulkLoad load = BulkLoad.begin(client, table, CONF, UPSERT)) {
      for (String key : DIGITS) {
        load.add(RowMutation.builder(key).set("f", "q", value).set("g", "q", value).build());
      }
      load.commit();
    }
  }

  private static String writtenKey(int n) {
    return n % 10 + "-" + n;
  }

  private static void assertOneLoad(List<Row> rows, int atLeast) {
    List<Integer> values =
        rows.stream().map(row -> Integer.valueOf(row.cells().get(0).value().toUtf8())).toList();
    assertThat(values).hasSize(10).containsOnly(values.get(0));
    assertThat(values.get(0)).isGreaterThanOrEqualTo(atLeast);
  }

  private static CompletableFuture<?> repeat(AtomicBoolean stopped, Callable<?> step) {
    return CompletableFuture.runAsync(
        () -> {
          while (!stopped.get()) {
            Assertions.assertDoesNotThrow(step::call);
          }
        },
        task -> new Thread(task).start());
  }
}
