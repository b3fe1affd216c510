package dev.ebla.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.batch.read.Served;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random histories of writes, alters, snapshots and restores, beside a model that collects garbage
 * at once and knows nothing of files. Rows and changes must agree after every step.
 */
class TableHistoryModelTest {
  private static final Configuration CONF = new Configuration();
  private static final int ROWS = 400;
  private static final List<String> RULES =
      List.of(
          "all",
          "versions=1",
          "versions=3",
          "age=40s",
          "age=90s",
          "versions=2 or age=70s",
          "versions=1 and age=30s");
  private static final AtomicLong SECONDS = new AtomicLong(1_700_000_000);

  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Admin admin;

  private Random random;
  private String name;
  private Model model = new Model(new LinkedHashMap<>(), new TreeMap<>());
  private final Map<String, Model> snapshots = new LinkedHashMap<>();

  /** The families' rules in the order of their creation, and each row's cells. */
  private record Model(Map<String, GcRule> rules, TreeMap<Bytes, List<Cell>> cells) {
    Model copy() {
      TreeMap<Bytes, List<Cell>> copied = new TreeMap<>();
      cells.forEach((key, row) -> copied.put(key, new ArrayList<>(row)));
      return new Model(new LinkedHashMap<>(rules), copied);
    }

    void collect() {
      List<String> order = List.copyOf(rules.keySet());
      for (List<Cell> row : cells.values()) {
        row.removeIf(cell -> !rules.containsKey(cell.family()));
        row.sort(
            Comparator.comparing((Cell cell) -> order.indexOf(cell.family()))
                .thenComparing(Cell::qualifier)
                .thenComparing(cell -> -cell.timestamp()));
        List<Cell> all = List.copyOf(row);
        row.removeIf(cell -> {
          long newer =
              all.stream()
                  .filter(c -> sameColumn(c, cell) && c.timestamp() > cell.timestamp())
                  .count();
          return rules
              .get(cell.family())
              .collects((int) newer, cell.timestamp(), SECONDS.get() * 1_000_000);
        });
      }
      cells.values().removeIf(List::isEmpty);
    }

    Row row(Bytes key) {
      return cells.containsKey(key) ? new Row(key, cells.get(key)) : null;
    }
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            EmbeddedOptions.DEFAULTS
                .withServers(2)
                .withClock(() -> Instant.ofEpochSecond(SECONDS.get())));
    client = EblaClient.connect(cluster.address());
    admin = client.admin();
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void rowsAndChangesAgreeWithTheModel() throws Exception {
    run(3);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 4, 5, 6, 7, 8, 9})
  void theyDoInManyMoreHistories(long seed) throws Exception {
    run(seed);
  }

  private void run(long seed) throws Exception {
    random = new Random(seed);
    name = "history" + seed;
    TableSchema schema =
        TableSchema.builder()
            .family("a", GcRule.parse("versions=2"))
            .family("b", GcRule.parse("age=90s"))
            .group("default", StorageOptions.ROWS.withBlockBytes(512))
            .build();
    admin.createTable(name, schema, List.of(key(ROWS / 2)));
    schema.families().forEach(family -> model.rules().put(family.name(), family.rule()));
    client.table(name).mutateAll(writes(3 * ROWS));
    model.collect();
    snapshot();
    for (int step = 0; step < 70; step++) {
      String done = step();
      model.collect();
      String where = "seed %d, step %d: %s".formatted(seed, step, done);
      List<Row> served = new ArrayList<>();
      client.table(name).scan(RowSet.ALL, Selection.ALL_VERSIONS).forEach(served::add);
      assertThat(served)
          .as(where)
          .isEqualTo(model.cells().keySet().stream().map(model::row).toList());
      if (random.nextBoolean()) {
        checkChanges(where);
      }
    }
  }

  private String step() throws Exception {
    String family = pick(List.copyOf(model.rules().keySet()));
    GcRule rule = GcRule.parse(pick(RULES));
    String group = pick(List.of("default", "x", "y"));
    int kind = random.nextInt(20);
    switch (kind) {
      case 0, 1 -> snapshot();
      case 2 -> admin.compact(name);
      case 3 -> admin.split(name, List.of(key(random.nextInt(ROWS))));
      case 4 -> {
        admin.merge(name);
        cluster.catchUp();
      }
      case 5, 6 -> SECONDS.addAndGet(1 + random.nextInt(8));
      case 7, 8 -> {
        admin.alterTable(name, change -> change.setRule(family, rule));
        model.rules().put(family, rule);
      }
      case 9 -> admin.alterTable(name, change -> change.moveFamily(family, group));
      case 10 -> addOrDrop(pick(List.of("b", "c", "d")), rule, group);
      case 11 -> {
        int start = random.nextInt(ROWS);
        RowRange range = new RowRange(key(start), key(start + random.nextInt(30)));
        admin.deleteRows(name, RowSet.of(range));
        model.cells().keySet().removeIf(range::contains);
      }
      case 12 -> {
        String snapshot = pick(List.copyOf(snapshots.keySet()));
        admin.restoreSnapshot(snapshot);
        model = snapshots.get(snapshot).copy();
      }
      case 13 -> {
        admin.dropTable(name);
        admin.undropTable(name);
      }
      case 14 -> load(writes(random.nextBoolean() ? 10 : ROWS));
      default -> client.table(name).mutateAll(writes(1 + random.nextInt(8)));
    }
    return "kind %d with %s, %s, %s".formatted(kind, family, rule, group);
  }

  private void addOrDrop(String family, GcRule rule, String group) {
    if (model.rules().remove(family) != null) {
      admin.alterTable(name, change -> change.dropFamily(family));
    } else {
      admin.alterTable(name, change -> change.addFamily(family, rule, group));
      model.rules().put(family, rule);
    }
  }

  private void snapshot() {
    String snapshot = name + "-" + snapshots.size();
    admin.createSnapshot(name, snapshot);
    snapshots.put(snapshot, model.copy());
  }

  private void load(List<RowMutation> mutations) throws IOException {
    try (Load load = Load.begin(client, name, LoadOptions.upsert());
        MutationWriter writer = new MutationWriter(load.plan(), CONF, 1 << 20)) {
      for (RowMutation mutation : mutations) {
        writer.add(mutation);
      }
      load.commit(writer.finish());
    }
  }

  /** Mutations that the model has applied. Their timestamps lie between the clock's ticks. */
  private List<RowMutation> writes(int count) {
    List<RowMutation> mutations = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Bytes key = key(random.nextInt(ROWS));
      List<Cell> row = model.cells().computeIfAbsent(key, absent -> new ArrayList<>());
      if (random.nextInt(10) == 0) {
        row.clear();
        mutations.add(RowMutation.builder(key).deleteRow().build());
        continue;
      }
      Cell cell =
          new Cell(
              pick(List.copyOf(model.rules().keySet())),
              Bytes.utf8("q" + random.nextInt(2)),
              (SECONDS.get() - random.nextInt(100)) * 1_000_000 + 500_000,
              Bytes.utf8(random.nextLong() + "-" + random.nextLong()));
      row.removeIf(old -> sameColumn(old, cell) && old.timestamp() == cell.timestamp());
      row.add(cell);
      mutations.add(
          RowMutation.builder(key)
              .set(cell.family(), cell.qualifier(), cell.timestamp(), cell.value())
              .build());
    }
    return mutations;
  }

  private void checkChanges(String where) throws IOException {
    List<String> names = List.copyOf(snapshots.keySet());
    String from = random.nextInt(3) == 0 ? pick(names) : names.getLast();
    Model earlier = snapshots.get(from);
    RowSet rows =
        random.nextBoolean()
            ? RowSet.ALL
            : RowSet.of(new RowRange(key(30), key(90)), RowRange.from(key(150)));
    TreeSet<Bytes> keys = new TreeSet<>(earlier.cells().keySet());
    keys.addAll(model.cells().keySet());
    List<RowChange> expected =
        keys.stream()
            .filter(key -> !rows.intersect(RowRange.row(key)).isEmpty())
            .map(key -> new RowChange(key, earlier.row(key), model.row(key)))
            .filter(change -> !Objects.equals(change.before(), change.after()))
            .toList();

    Snapshot before = Snapshot.openNamed(client, from, CONF);
    Snapshot after = Snapshot.open(client, name, rows, CONF);
    Configuration conf = new Configuration(CONF);
    conf.setBoolean(Served.SETTING, random.nextInt(4) == 0);
    List<RowChange> found = new ArrayList<>();
    for (ChangeSplit split :
        ChangeSplit.plan(before, after, rows, 1, pick(List.of(4000, 1 << 30)))) {
      try (ChangeReader reader =
          new ChangeReader(ChangeSplit.decode(split.encode()), conf, Selection.ALL_VERSIONS)) {
        for (RowChange change = reader.next(); change != null; change = reader.next()) {
          found.add(change);
        }
      }
    }
    before.release();
    after.release();
    assertThat(found).as("changes since %s at %s", from, where).isEqualTo(expected);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static boolean sameColumn(Cell a, Cell b) {
    return a.family().equals(b.family()) && a.qualifier().equals(b.qualifier());
  }

  private static Bytes key(int row) {
    return Bytes.utf8("%04d".formatted(row));
  }
}
