package dev.ebla.batch;

import static dev.ebla.batch.TextTables.CONF;
import static dev.ebla.batch.TextTables.SCHEMA;
import static dev.ebla.batch.TextTables.contents;
import static dev.ebla.batch.TextTables.failsWith;
import static dev.ebla.batch.TextTables.keys;
import static dev.ebla.batch.TextTables.load;
import static dev.ebla.batch.TextTables.put;
import static dev.ebla.batch.TextTables.range;
import static dev.ebla.batch.TextTables.read;
import static dev.ebla.batch.TextTables.rows;
import static dev.ebla.batch.TextTables.stage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.archive.SnapshotArchive;
import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.LoadInfo;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.client.Table;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Named and automatic snapshots, staged tables, and what the collector keeps for them. */
class SnapshotsTest {
  private static final AtomicReference<Instant> NOW = new AtomicReference<>(Instant.now());
  private static final LoadOptions UPSERT = LoadOptions.upsert();
  private static Path root;

  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Admin admin;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    root = folder.resolve("data");
    cluster =
        EmbeddedCluster.start(folder, EmbeddedOptions.DEFAULTS.withServers(2).withClock(NOW::get));
    client = EblaClient.connect(cluster.address());
    admin = client.admin();
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.kill();
  }

  @Test
  void aDenseRunOfChangesLeavesOutTheRowsBetweenAndBeside() throws IOException {
    Map<String, String> all = new TreeMap<>();
    Map<String, String> changed = new TreeMap<>();
    for (int i = 0; i < 80_000; i++) {
      String key = "%05d".formatted(i);
      all.put(key, "old");
      if (i >= 20_000 && i < 32_000 && i % 5 != 0) {
        changed.put(key, "new");
      }
    }
    admin.createTable("dense", TextTables.SCHEMA, List.of());
    TextTables.load(client, "dense", all, UPSERT);
    Snapshot before = Snapshot.open(client, "dense", RowSet.ALL, TextTables.CONF);
    TextTables.load(client, "dense", changed, UPSERT);
    Snapshot after = Snapshot.open(client, "dense", RowSet.ALL, TextTables.CONF);
    RowSet rows = TextTables.range("0", "21000").union(TextTables.range("21100", "9"));

    List<String> found = new ArrayList<>();
    for (ChangeSplit split : ChangeSplit.plan(before, after, rows, 1, 1 << 30)) {
      try (ChangeReader reader = new ChangeReader(split, TextTables.CONF, Selection.NEWEST)) {
        for (RowChange change = reader.next(); change != null; change = reader.next()) {
          found.add(change.after().key().toUtf8());
        }
      }
    }
    before.release();
    after.release();

    changed.keySet().removeIf(key -> key.startsWith("210"));
    assertThat(found).isEqualTo(List.copyOf(changed.keySet()));
  }

  @Test
  void aSnapshotIsRestoredAndTheRestoreUndone() throws Exception {
    Table table = create("restored", rows("old", "a", "z"));
    admin.createSnapshot("restored", "before");
    table.mutate(put("b", "new"));
    admin.split("restored", keys("b"));
    admin.alterTable("restored", change -> change.addFamily("g", GcRule.KEEP_ALL, "other"));
    admin.compact("restored");
    pass(Duration.ofDays(400));

    admin.restoreSnapshot("before");
    assertThat(contents(table)).isEqualTo(rows("old", "a", "z"));
    assertThat(admin.describeTable("restored").schema().families()).hasSize(1);

    admin.restoreSnapshot(automatic("restored", SnapshotInfo.Cause.RESTORE).name());
    assertThat(contents(table)).isEqualTo(Map.of("a", "old", "b", "new", "z", "old"));
    assertThat(admin.describeTable("restored").schema().families()).hasSize(2);
  }

  @Test
  void namesAreCheckedAndAJobOutlivesItsSnapshotsDeletion() throws Exception {
    Table table = create("named", rows("old", "a"));
    admin.createSnapshot("named", "monday");
    assertThatThrownBy(() -> admin.createSnapshot("named", "monday"))
        .matches(failsWith(Code.ALREADY_EXISTS));
    for (String bad : List.of("", "../x", "auto-x")) {
      assertThatThrownBy(() -> admin.createSnapshot("named", bad))
          .matches(failsWith(Code.INVALID_ARGUMENT));
    }
    assertThatThrownBy(() -> admin.cloneSnapshot("monday", "named"))
        .matches(failsWith(Code.ALREADY_EXISTS));

    Snapshot job = Snapshot.openNamed(client, "monday", CONF);
    table.mutate(put("b", "new"));
    admin.compact("named");
    admin.deleteSnapshot("monday");
    cluster.catchUp();
    assertThat(contents(job)).isEqualTo(rows("old", "a"));
    assertThatThrownBy(() -> admin.restoreSnapshot("monday")).matches(failsWith(Code.NOT_FOUND));
    cluster.catchUp();
    assertThat(sstables(table)).hasSize(1);
  }

  @Test
  void clonesOfClonesKeepADroppedTablesFilesUntilTheLastIsCompacted() throws Exception {
    Table first = create("first", rows("v", "a", "z"));
    admin.createSnapshot("first", "of-first");
    admin.cloneSnapshot("of-first", "second");
    client.table("second").mutate(put("b", "own"));
    admin.createSnapshot("second", "of-second");
    assertThat(contents(first)).isEqualTo(rows("v", "a", "z"));
    admin.dropTable("first");
    admin.dropTable("second");
    admin.deleteSnapshot("of-first");
    pass(Duration.ofDays(4));

    admin.cloneSnapshot("of-second", "third");
    admin.deleteSnapshot("of-second");
    cluster.killMaster();
    cluster.startMaster();
    cluster.catchUp();
    assertThat(sstables(first)).hasSize(2);
    Map<String, String> expected = Map.of("a", "v", "b", "own", "z", "v");
    assertThat(contents(Snapshot.open(client, "third", RowSet.ALL, CONF))).isEqualTo(expected);

    admin.compact("third");
    cluster.catchUp();
    assertThat(folder(first)).doesNotExist();
    assertThat(contents(client.table("third"))).isEqualTo(expected);
  }

  @Test
  void aDropCanBeUndoneForThreeDays() throws Exception {
    create("undropped", rows("first", "a"));
    admin.dropTable("undropped");
    Table second = create("undropped", rows("unflushed", "z"));
    assertThatThrownBy(() -> admin.undropTable("undropped"))
        .matches(failsWith(Code.ALREADY_EXISTS));
    admin.dropTable("undropped");
    pass(Duration.ofHours(71));
    admin.undropTable("undropped");
    assertThat(contents(client.table("undropped"))).isEqualTo(rows("unflushed", "z"));

    admin.dropTable("undropped");
    pass(Duration.ofHours(73));
    assertThatThrownBy(() -> admin.undropTable("undropped")).matches(failsWith(Code.NOT_FOUND));
    assertThat(folder(second)).doesNotExist();
  }

  @Test
  void aDeletedRangeAndAnOverwriteCanBeUndone() throws Exception {
    Table table = create("ranges", rows("old", "a", "b", "n", "z"));
    admin.deleteRows("ranges", range("b", "z"));
    assertThat(contents(table)).isEqualTo(rows("old", "a", "z"));
    String whole = automatic("ranges", SnapshotInfo.Cause.OVERWRITE).name();
    load(client, "ranges", rows("new", "c"), UPSERT.overwriting(range("", "d")));

    admin.restoreSnapshot(automatic("ranges", SnapshotInfo.Cause.OVERWRITE).name());
    assertThat(contents(table)).isEqualTo(rows("old", "a", "z"));
    admin.restoreSnapshot(whole);
    assertThat(contents(table)).isEqualTo(rows("old", "a", "b", "n", "z"));
  }

  @Test
  void loadsAreListedAndARestoreFreesTheIdsOfThoseThatItUndoes() throws Exception {
    create("listed", Map.of());
    load(client, "listed", rows("v", "a"), UPSERT.withLoadId("day 1"));
    load(client, "listed", rows("v", "b"), UPSERT);
    admin.createSnapshot("listed", "between");
    load(client, "listed", rows("v", "c"), UPSERT.withLoadId("día 2"));
    Load abandoned = Load.begin(client, "listed", UPSERT.withLoadId("day 3"));
    stage(abandoned, rows("v", "d"));
    assertThat(admin.loads("listed"))
        .extracting(one -> one.id() + " " + one.committed())
        .containsExactly("day 1 true", "día 2 true", "day 3 false");

    admin.restoreSnapshot("between");
    pass(Duration.ofHours(25));
    assertThat(root.resolve(abandoned.plan().stagingFolder())).doesNotExist();
    assertThat(admin.loads("listed")).extracting(LoadInfo::id).containsExactly("day 1");
    assertThat(load(client, "listed", rows("again", "a"), UPSERT.withLoadId("day 1"))).isFalse();
    assertThat(load(client, "listed", rows("v", "c"), UPSERT.withLoadId("día 2"))).isTrue();
    assertThat(contents(client.table("listed"))).isEqualTo(rows("v", "a", "b", "c"));
  }

  @Test
  void aStagedTableIsHiddenUntilItReplacesAnother() throws Exception {
    create("replaced", rows("old", "a"));
    String staged = admin.stageTable(SCHEMA, List.of()).name();
    Table abandoned = client.table(admin.stageTable(SCHEMA, List.of()).name());
    load(client, staged, rows("new", "b"), UPSERT);
    load(client, abandoned.descriptor().name(), rows("lost", "c"), UPSERT);
    assertThat(admin.tables()).doesNotContain(staged);

    assertThatThrownBy(() -> admin.publishTable(staged, "replaced", false))
        .matches(failsWith(Code.ALREADY_EXISTS));
    admin.publishTable(staged, "replaced", true);
    pass(Duration.ofHours(25));
    assertThat(contents(client.table("replaced"))).isEqualTo(rows("new", "b"));
    assertThat(folder(abandoned)).doesNotExist();

    admin.restoreSnapshot(automatic("replaced", SnapshotInfo.Cause.DROP).name());
    assertThat(contents(client.table("replaced"))).isEqualTo(rows("old", "a"));
  }

  @Test
  void aSnapshotIsReadWithItsClusterDownAndMovesToAnother(@TempDir Path dir) throws Exception {
    SnapshotArchive archive = new SnapshotArchive(dir.resolve("archive").toUri(), CONF);
    List<Row> cells;
    try (EmbeddedCluster other = EmbeddedCluster.start(dir.resolve("other"));
        EblaClient its = EblaClient.connect(other.address())) {
      its.admin().createTable("t", SCHEMA, keys("m"));
      load(its, "t", rows("loaded", "a", "z"), UPSERT);
      its.table("t")
          .mutateAll(
              List.of(
                  put("a", "written"),
                  RowMutation.builder("z").deleteRow().build(),
                  put("y", "v")));
      its.admin().createSnapshot("t", "kept");
      cells =
          read(
              Snapshot.openNamed(its, "kept", CONF).splits(RowSet.ALL, 1, 1 << 20),
              CONF,
              Selection.ALL_VERSIONS);
      its.table("t").mutate(put("later", "v"));
      its.admin().compact("t");
      archive.exportFrom(its, "kept");
      archive.exportFrom(its, "kept");
      assertThatThrownBy(() -> new SnapshotArchive(root.toUri(), CONF).exportFrom(its, "kept"))
          .hasMessageContaining("a cluster's root");
    }
    for (String folder : List.of("other/data", "archive")) {
      assertThat(contents(Snapshot.openStored(dir.resolve(folder).toUri(), "kept", CONF)))
          .isEqualTo(Map.of("a", "written,loaded", "y", "v"));
    }

    archive.importTo(client, "kept", "imported");
    assertThat(client.table("imported").scan(RowSet.ALL, Selection.ALL_VERSIONS))
        .containsExactlyElementsOf(cells);

    Files.write(sstablesIn(dir.resolve("archive")).get(0), new byte[3]);
    assertThatThrownBy(() -> archive.importTo(client, "kept", "damaged"))
        .hasMessageContaining("has 3 bytes");
    assertThat(admin.findTable("damaged")).isEmpty();
  }

  private static Table create(String name, Map<String, String> rows) {
    admin.createTable(name, SCHEMA, keys("m"));
    Table table = client.table(name);
    rows.forEach((key, value) -> table.mutate(put(key, value)));
    return table;
  }

  private static SnapshotInfo automatic(String table, SnapshotInfo.Cause cause) {
    return admin.snapshots().stream()
        .filter(one -> one.table().equals(table) && one.cause() == cause)
        .reduce((older, newer) -> newer)
        .orElseThrow();
  }

  private static void pass(Duration time) throws Exception {
    NOW.set(NOW.get().plus(time));
    cluster.catchUp();
  }

  private static Path folder(Table table) {
    return root.resolve("tables/" + table.descriptor().id());
  }

  private static List<Path> sstables(Table table) throws IOException {
    return sstablesIn(folder(table));
  }

  private static List<Path> sstablesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".sst")).toList();
    }
  }
}
