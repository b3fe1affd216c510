package dev.ebla.batch;

import static dev.ebla.batch.TextTables.CONF;
import static dev.ebla.batch.TextTables.SCHEMA;
import static dev.ebla.batch.TextTables.failsWith;
import static dev.ebla.batch.TextTables.put;
import static dev.ebla.batch.TextTables.range;
import static dev.ebla.batch.TextTables.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.read.CellReader;
import dev.ebla.batch.read.Served;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two ways to read a snapshot without its files: from a server, and fetched at planning. */
class ServedPathTest {
  private static final Configuration SERVED = new Configuration();
  private static final TableSchema TYPED =
      TableSchema.builder()
          .family("m", GcRule.parse("versions=1"), "apart")
          .key("site", ColumnType.STRING)
          .key("n", ColumnType.LONG)
          .column("text", ColumnType.STRING)
          .column("real", ColumnType.DOUBLE)
          .map("tags", ColumnType.STRING, ColumnType.STRING, "m")
          .build();

  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Admin admin;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    SERVED.setBoolean(Served.SETTING, true);
    cluster = EmbeddedCluster.start(folder, EmbeddedOptions.DEFAULTS);
    client = EblaClient.connect(cluster.address());
    admin = client.admin();
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.kill();
  }

  @Test
  void theServerGivesTheSameRowsAndBatchesEvenOfADroppedTable() throws IOException {
    TypedSchema typed = TYPED.requireTyped();
    Table table = createTyped("typed");
    Random random = new Random(1);
    for (int layer = 0; layer < 3; layer++) {
      List<RowMutation> writes = new ArrayList<>();
      for (int i = 0; i < 6000 >> (3 * layer); i++) {
        Map<String, Object> values =
            new HashMap<>(
                Map.of("site", "s" + random.nextInt(4), "n", random.nextLong(-3000, 3000)));
        values.put("text", random.nextBoolean() ? null : "é".repeat(random.nextInt(4)));
        values.put("real", random.nextBoolean() ? null : random.nextDouble());
        values.put("tags", random.nextBoolean() ? null : Map.of("t" + random.nextInt(3), "v"));
        writes.add(typed.upsert(values));
      }
      table.mutateAll(writes);
      admin.flush("typed");
    }
    long count = table.count();
    Snapshot snapshot = Snapshot.open(client, "typed", RowSet.ALL, CONF);
    admin.dropTable("typed");

    List<Split> splits = snapshot.splits(RowSet.ALL, 1, 10_000);
    for (List<Field> fields :
        List.of(typed.fields(), List.of(typed.field("real")), List.<Field>of())) {
      assertThat(TextTables.readFields(splits, SERVED, fields))
          .hasSize((int) count)
          .isEqualTo(TextTables.readFields(splits, CONF, fields));
    }
    for (Selection selection :
        List.of(Selection.ALL_VERSIONS, Selection.NEWEST.where(Filter.value(Bytes.utf8("é"))))) {
      assertThat(read(splits, SERVED, selection))
          .isNotEmpty()
          .isEqualTo(read(splits, CONF, selection));
    }

    snapshot.release();
    assertThatThrownBy(() -> read(splits, SERVED, Selection.NEWEST))
        .matches(failsWith(Code.NOT_FOUND));
  }

  @Test
  void aServerThatRestartsInsideAWideRowLosesAndRepeatsNothing() throws IOException {
    int cells = 30_000;
    admin.createTable("wide", SCHEMA, List.of());
    try (BulkLoad load = BulkLoad.begin(client, "wide", CONF, LoadOptions.upsert())) {
      for (long i = 0; i < cells; i++) {
        load.add(
            RowMutation.builder("a").set("f", Bytes.ofLong(i), Bytes.wrap(new byte[1000])).build());
      }
      load.add(put("b", "narrow"));
      load.commit();
    }
    List<Split> splits =
        Snapshot.open(client, "wide", RowSet.ALL, CONF).splits(RowSet.ALL, 1, 1 << 30);

    // The row is several times what the connection can have in flight.
    try (CellReader reader = CellReader.open(splits.get(0), SERVED, Selection.NEWEST)) {
      assertThat(reader.nextRow()).isTrue();
      for (long i = 0; i < cells; i++) {
        assertThat(reader.nextCell().qualifier().toLong()).isEqualTo(i);
        if (i == 2000) {
          cluster.killServer(0);
          cluster.startServer(0);
        }
      }
      assertThat(reader.nextCell()).isNull();
      assertThat(reader.nextRow()).isTrue();
      assertThat(reader.nextCell().value().toUtf8()).isEqualTo("narrow");
      assertThat(reader.nextRow()).isFalse();
    }
    for (Configuration conf : List.of(CONF, SERVED)) {
      assertThat(read(splits, conf, Selection.NEWEST))
          .extracting(row -> row.cells().size())
          .containsExactly(cells, 1);
      List<Integer> sizes = new ArrayList<>();
      try (SplitReader<Row> reader =
          SplitReader.ofRows(splits.get(0), conf, Selection.NEWEST, 12_000)) {
        for (Row row = reader.next(); row != null; row = reader.next()) {
          sizes.add(row.cells().size());
        }
      }
      assertThat(sizes).containsExactly(12_000, 12_000, 6_000, 1);
    }
    Snapshot tooWide = Snapshot.openFew(client, "wide", range("a", "b"), Selection.NEWEST, CONF);
    assertThat(tooWide.manifest().stackOf(RowRange.ALL).slices()).isNotEmpty();
  }

  @Test
  void aFewKeysAreFetchedOnceAndWithNoFlush() throws IOException {
    TypedSchema typed = TYPED.requireTyped();
    Table table = createTyped("few");
    table.mutate(
        typed.upsert(Map.of("site", "s1", "n", 1L, "text", "x", "tags", Map.of("t", "v"))));
    table.mutate(typed.upsert(Map.of("site", "s1", "n", 2L, "text", "not asked for")));
    table.mutate(typed.upsert(Map.of("site", "s3", "n", 3L)));
    RowSet wanted =
        typed
            .rowsWith(List.of("s1", 1L))
            .union(typed.rowsWith(List.of("s3", 3L)))
            .union(typed.rowsWith(List.of("s4", 4L)));

    List<Split> fetched =
        Snapshot.openFew(client, "few", wanted, Selection.NEWEST, CONF).splits(wanted, 8, 1 << 20);

    assertThat(admin.events("few")).noneMatch(event -> event.kind().equalsIgnoreCase("flushed"));
    List<Split> flushed = Snapshot.open(client, "few", wanted, CONF).splits(wanted, 8, 1 << 20);
    assertThat(admin.events("few")).anyMatch(event -> event.kind().equalsIgnoreCase("flushed"));
    admin.deleteRows("few", RowSet.ALL);
    assertThat(read(fetched, SERVED, Selection.NEWEST))
        .hasSize(2)
        .isEqualTo(read(flushed, CONF, Selection.NEWEST));
    assertThat(TextTables.readFields(fetched, CONF, typed.fields()))
        .isEqualTo(TextTables.readFields(flushed, CONF, typed.fields()));
  }

  private static Table createTyped(String name) {
    admin.createTable(name, TYPED, List.of(TYPED.requireTyped().encodeKey(List.of("s2"))));
    return client.table(name);
  }
}
