package dev.ebla.batch;

import static dev.ebla.batch.TextTables.CONF;
import static dev.ebla.batch.TextTables.SCHEMA;
import static dev.ebla.batch.TextTables.contents;
import static dev.ebla.batch.TextTables.failsWith;
import static dev.ebla.batch.TextTables.keys;
import static dev.ebla.batch.TextTables.load;
import static dev.ebla.batch.TextTables.put;
import static dev.ebla.batch.TextTables.rows;
import static dev.ebla.batch.TextTables.stage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.load.Load;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.SchemaChange;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@link TableHistoryModelTest} leaves out: typed tables, writers at work, and refusals. */
class AlterTest {
  private static final AtomicReference<Instant> NOW = new AtomicReference<>(Instant.now());
  private static final TableSchema TYPED =
      TableSchema.builder()
          .key("k", ColumnType.LONG)
          .column("a", ColumnType.STRING)
          .column("b", ColumnType.LONG)
          .build();

  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Admin admin;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {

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
  void aColumnThatIsDroppedAndAddedAgainStartsNullAndTheDropCanBeUndone() throws IOException {
    admin.createTable("columns", TYPED, List.of());
    upsert("columns", Map.of("k", 1L, "a", "stored", "b", 10L));
    admin.flush("columns");
    upsert("columns", Map.of("k", 2L, "a", "in memory"));

    admin.alterTable(
        "columns",
        change -> change.dropColumn("a").renameColumn("b", "c").addColumn("a", ColumnType.INT));
    upsert("columns", Map.of("k", 3L, "a", 7));

    List<String> expected =
        List.of("{k=1, c=10, a=null}", "{k=2, c=null, a=null}", "{k=3, c=null, a=7}");
    assertThat(values("columns")).isEqualTo(expected);
    assertThat(client.table("columns").scan(RowSet.ALL, Selection.ALL_VERSIONS))
        .extracting(row -> row.cells().size())
        .containsExactly(1, 0, 1);
    admin.compact("columns");
    assertThat(values("columns")).isEqualTo(expected);

    admin.alterTable("columns", change -> change.setRule("d", GcRule.KEEP_ALL)); // removes nothing
    List<SnapshotInfo> undo =
        admin.snapshots().stream().filter(one -> one.table().equals("columns")).toList();
    assertThat(undo).extracting(SnapshotInfo::cause).containsExactly(SnapshotInfo.Cause.ALTER);
    admin.restoreSnapshot(undo.get(0).name());
    assertThat(values("columns"))
        .containsExactly("{k=1, a=stored, b=10}", "{k=2, a=in memory, b=null}");
  }

  @Test
  void aNewGroupOfATypedTableHasEveryRow() throws IOException {
    admin.createTable("grouped", TYPED, List.of(TYPED.requireTyped().encodeKey(List.of(2L))));
    upsert("grouped", Map.of("k", 1L));
    upsert("grouped", Map.of("k", 2L, "a", "x"));

    admin.alterTable(
        "grouped",
        change ->
            change
                .addFamily("big", GcRule.KEEP_ALL, "apart")
                .addColumn("c", ColumnType.STRING, "big"));
    upsert("grouped", Map.of("k", 3L, "c", "y"));
    List<String> expected =
        List.of(
            "{k=1, a=null, b=null, c=null}",
            "{k=2, a=x, b=null, c=null}",
            "{k=3, a=null, b=null, c=y}");
    assertThat(values("grouped")).isEqualTo(expected);

    admin.alterTable("grouped", change -> change.dropGroup("apart"));
    assertThat(values("grouped")).isEqualTo(expected);
  }

  @Test
  void typedRowsThatHadExpiredStayGoneUnderALooserRule() throws IOException {
    admin.createTable(
        "expiring",
        TableSchema.builder()
            .family("d", GcRule.parse("age=1h"))
            .key("k", ColumnType.LONG)
            .column("a", ColumnType.STRING)
            .build(),
        List.of());
    upsert("expiring", Map.of("k", 1L, "a", "expired"));
    NOW.set(NOW.get().plus(Duration.ofMinutes(40)));
    upsert("expiring", Map.of("k", 2L, "a", "kept"));
    NOW.set(NOW.get().plus(Duration.ofMinutes(40)));

    admin.alterTable("expiring", change -> change.setRule("d", GcRule.KEEP_ALL));
    NOW.set(NOW.get().plus(Duration.ofDays(1)));

    assertThat(values("expiring")).containsExactly("{k=2, a=kept}");
  }

  @Test
  void newOptionsApplyToTheFilesWrittenNext() throws IOException {
    admin.createTable("options", SCHEMA, List.of());
    client.table("options").mutate(put("r", "abc".repeat(100_000)));
    assertThat(storedBytes("options")).isLessThan(10_000);

    admin.alterTable(
        "options",
        change -> change.setOptions("default", change.options("default").with("codec", "none")));
    admin.compact("options");

    assertThat(storedBytes("options")).isGreaterThan(300_000);
  }

  @Test
  void noWriteIsLostWhileGroupsAreRewrittenAndAServerDies() throws Exception {
    admin.createTable("busy", SCHEMA, keys("3", "6"));
    Table table = client.table("busy");
    Map<String, String> expected = new TreeMap<>();
    for (int i = 0; i < 5000; i++) {
      expected.put(i + "-loaded", "v" + i);
    }
    load(client, "busy", expected, LoadOptions.upsert());
    AtomicBoolean stopped = new AtomicBoolean();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(() -> {
          for (int i = 0; !stopped.get(); i++) {
            String key = i % 10 + "-written-" + i;
            table.mutate(
                RowMutation.builder(key).set("f", Bytes.utf8("q"), 1, Bytes.utf8("w")).build());
            table.mutate(RowMutation.builder(i + "-loaded").deleteRow().build());
            expected.put(key, "w");
            expected.remove(i + "-loaded");
          }
        });
    try {
      for (int i = 0; i < 6; i++) {
        int step = i;
        CompletableFuture<?> alter =
            CompletableFuture.runAsync(() ->
                admin.alterTable(
                    "busy",
                    change ->
                        change
                            .moveFamily("f", "group" + step)
                            .setRule("f", GcRule.parse("versions=" + (4 + step)))));
        if (step == 2) {
          cluster.killServer(0);
          cluster.startServer(0);
        }
        if (step == 4) {
          admin.split("busy", keys("5"));
        }
        alter.get();
      }
    } finally {
      stopped.set(true);
    }
    writer.get();
    assertThat(contents(table)).isEqualTo(expected);
  }

  @Test
  void aLoadSurvivesANewFamilyAndARenameButNotARewrite() throws IOException {
    admin.createTable("loading", SCHEMA, List.of());
    try (Load load = Load.begin(client, "loading", LoadOptions.upsert())) {
      List<Slice> slices = stage(load, rows("first", "a"));
      admin.alterTable("loading", change -> change.addFamily("g", GcRule.KEEP_ALL));
      admin.renameTable("loading", "renamed");
      load.commit(slices);
    }
    try (Load load = Load.begin(client, "renamed", LoadOptions.upsert())) {
      List<Slice> slices = stage(load, rows("second", "b"));
      admin.alterTable("renamed", change -> change.moveFamily("g", "apart"));
      assertThatThrownBy(() -> load.commit(slices))
          .matches(failsWith(Code.CONFLICT))
          .hasMessageContaining("nothing was loaded");
    }
    assertThat(admin.findTable("loading")).isEmpty();
    assertThat(contents(client.table("renamed"))).isEqualTo(rows("first", "a"));
  }

  @Test
  void altersAtOneTimeAllApply() {
    admin.createTable("raced", TYPED, List.of());
    Stream.of("x", "y", "z")
        .map(name ->
            CompletableFuture.runAsync(
                () -> admin.alterTable("raced", change -> change.addColumn(name, ColumnType.INT)),
                task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(admin.describeTable("raced").schema().requireTyped().fields())
        .extracting(Field::name)
        .containsExactlyInAnyOrder("k", "a", "b", "x", "y", "z");
  }

  @Test
  void aChangeThatDoesNotFitIsRefusedWhole() {
    admin.createTable("refusing", TYPED, List.of());
    Map.<String, Consumer<SchemaChange>>of(
            "part of the key", change -> change.dropColumn("k"),
            "drop that first", change -> change.dropFamily("d"),
            "two fields are named", change -> change.renameColumn("a", "B"),
            "unknown family 'e'", change -> change.setRule("e", GcRule.KEEP_ALL),
            "no family is in", change -> change.setOptions("empty", StorageOptions.ROWS))
        .forEach((message, bad) ->
            assertThatThrownBy(() ->
                    admin.alterTable(
                        "refusing", change -> bad.accept(change.addColumn("fine", ColumnType.INT))))
                .hasMessageContaining(message));
    assertThat(admin.describeTable("refusing").schema()).isEqualTo(TYPED);
  }

  private static void upsert(String name, Map<String, Object> values) {
    Table table = client.table(name);
    table.mutate(table.descriptor().schema().requireTyped().upsert(values));
  }

  /** The rows as the servers give them, once a job's batches have been found to agree. */
  private static List<String> values(String name) throws IOException {
    Table table = client.table(name);
    TypedSchema typed = table.descriptor().schema().requireTyped();
    List<String> shown = new ArrayList<>();
    List<List<Bytes>> encoded = new ArrayList<>();
    for (Row row : table.scan(RowSet.ALL, Selection.NEWEST)) {
      shown.add(typed.values(row).toString());
      encoded.add(typed.encodedValues(row, typed.fields()));
    }
    List<Split> splits =
        Snapshot.open(client, name, RowSet.ALL, CONF).splits(RowSet.ALL, 1, 1 << 20);
    assertThat(TextTables.readFields(splits, CONF, typed.fields())).isEqualTo(encoded);
    return shown;
  }

  private static long storedBytes(String name) throws IOException {
    return Snapshot.open(client, name, RowSet.ALL, CONF)
        .splits(RowSet.ALL, 1, 1 << 30)
        .get(0)
        .bytes();
  }
}
