package dev.ebla.server;

import static dev.ebla.server.Fixtures.stage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random histories through the client, against a map. Flushes, compactions, splits, merges, moves,
 * crashes and the collector run between and during the operations, and must never change an answer.
 */
class ModelTest {
  private static final int STEPS = 500;
  private static final Map<String, Integer> VERSIONS =
      new TreeMap<>(Map.of("f", 1, "g", 3, "h", Integer.MAX_VALUE));
  private static final TableSchema TWO_GROUPS =
      TableSchema.builder()
          .family("f", new GcRule.MaxVersions(1))
          .family("g", new GcRule.MaxVersions(3), "other")
          .family("h")
          .group(LocalityGroup.DEFAULT, StorageOptions.ROWS.withBlockBytes(128))
          .build();

  private record Column(String family, String qualifier) {}

  private final NavigableMap<Bytes, Map<Column, NavigableMap<Long, Bytes>>> model = new TreeMap<>();
  private Random random;
  private EmbeddedCluster cluster;
  private EblaClient client;
  private Table table;

  @ParameterizedTest
  @CsvSource({"1, 200m", "2, 1k"})
  void answersNeverDependOnMaintenance(long seed, String splitSize, @TempDir Path dir)
      throws Exception {
    random = new Random(seed);
    EmbeddedOptions options =
        EmbeddedOptions.DEFAULTS
            .withServers(2)
            .withSetting("flush.size", "2k")
            .withSetting("log.file-size", "2k")
            .withSetting("compaction.max-depth", "2")
            .withSetting("split.size", splitSize)
            .withSetting("balancer.interval", "200ms")
            .withSetting("collector.interval", "30ms");
    start(dir, options);
    try {
      client.admin().createTable("t", TWO_GROUPS, List.of());
      table = client.table("t");
      for (int step = 0; step < STEPS; step++) {
        String where = "seed " + seed + ", step " + step;
        int choice = random.nextInt(100);
        if (choice < 60) {
          mutate();
        } else if (choice < 75) {
          Bytes key = key();
          assertThat(table.get(key, Selection.ALL_VERSIONS).stream().toList())
              .as(where)
              .isEqualTo(expected(RowRange.row(key)));
        } else if (choice < 88) {
          check(new RowRange(key(), key()), where);
        } else if (choice < 99) {
          disturb();
        } else {
          stop(random.nextBoolean());
          start(dir, options);
          table = client.table("t");
          check(RowRange.ALL, where);
        }
      }
      check(RowRange.ALL, "seed " + seed);
    } finally {
      stop(false);
    }
  }

  private void start(Path dir, EmbeddedOptions options) throws IOException {
    cluster = EmbeddedCluster.start(dir, options);
    client = EblaClient.connect(cluster.address());
  }

  private void stop(boolean crash) throws IOException {
    client.close();
    if (crash) {
      cluster.kill();
    }
    cluster.close();
  }

  private void disturb() throws IOException {
    int server = random.nextInt(2);
    switch (random.nextInt(16)) {
      case 0 -> {
        cluster.killServer(server);
        cluster.startServer(server);
      }
      case 1 -> {
        cluster.stopServer(server);
        cluster.startServer(server);
      }
      case 2 -> {
        cluster.killMaster();
        cluster.startMaster();
      }
      case 3, 7, 8 -> client.admin().split("t", List.of(key()));
      case 9, 10 -> client.admin().merge("t");
      case 11 -> client.admin().compact("t");
      case 12 -> {
        client.admin().drain(cluster.serverAddress(server));
        cluster.stopServer(server);
        cluster.startServer(server);
      }
      case 4, 5, 6 -> bulkLoad();
      default -> client.admin().flush("t");
    }
  }

  private void mutate() {
    Bytes key = key();
    RowMutation.Builder mutation = RowMutation.builder(key);
    Map<Column, NavigableMap<Long, Bytes>> row = model.computeIfAbsent(key, k -> new HashMap<>());
    // Deletes come before writes here, as they would in a mutation that replaces something.
    if (random.nextInt(3) == 0) {
      Column column = column();
      int kind = random.nextInt(10);
      if (kind == 0) {
        mutation.deleteRow();
        row.clear();
      } else if (kind == 1) {
        mutation.deleteFamily(column.family());
        row.keySet().removeIf(other -> other.family().equals(column.family()));
      } else {
        long from = random.nextInt(12);
        long to = from + random.nextInt(8);
        mutation.add(
            new Mutation.DeleteCells(column.family(), Bytes.utf8(column.qualifier()), from, to));
        row.getOrDefault(column, new TreeMap<>()).subMap(from, to).clear();
      }
    }
    for (int cells = random.nextInt(4); cells > 0; cells--) {
      set(key, mutation);
    }
    table.mutate(mutation.build());
  }

  private void bulkLoad() throws IOException {
    RowSet overwrite = random.nextBoolean() ? RowSet.NONE : RowSet.of(new RowRange(key(), key()));
    overwrite.ranges().forEach(range -> model.keySet().removeIf(range::contains));
    List<RowMutation> mutations = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      Bytes key = key();
      mutations.add(set(key, RowMutation.builder(key)).build());
    }
    JobControl jobs = JobControl.of(client);
    LoadTicket ticket = jobs.beginLoad("t", "load " + random.nextLong());
    jobs.commitLoad(ticket.attemptId(), stage(ticket, mutations), overwrite);
  }

  /** In the model a version that the rule collects is gone at once, and for good. */
  private RowMutation.Builder set(Bytes key, RowMutation.Builder mutation) {
    Column column = column();
    long timestamp = random.nextInt(12);
    Bytes value = Bytes.ofLong(random.nextLong());
    NavigableMap<Long, Bytes> versions =
        model
            .computeIfAbsent(key, k -> new HashMap<>())
            .computeIfAbsent(column, c -> new TreeMap<>());
    versions.put(timestamp, value);
    if (versions.size() > VERSIONS.get(column.family())) {
      versions.pollFirstEntry();
    }
    return mutation.set(column.family(), Bytes.utf8(column.qualifier()), timestamp, value);
  }

  private void check(RowRange range, String where) {
    assertThat(table.scan(RowSet.of(range), Selection.ALL_VERSIONS).stream().toList())
        .as(where)
        .isEqualTo(expected(range));
  }

  private List<Row> expected(RowRange range) {
    List<Row> rows = new ArrayList<>();
    model.forEach((key, columns) -> {
      List<Cell> cells = new ArrayList<>();
      columns.forEach((column, versions) ->
          versions.forEach((time, value) ->
              cells.add(new Cell(column.family(), Bytes.utf8(column.qualifier()), time, value))));
      cells.sort(
          Comparator.comparing(Cell::family)
              .thenComparing(Cell::qualifier)
              .thenComparingLong(cell -> -cell.timestamp()));
      if (range.contains(key) && !cells.isEmpty()) {
        rows.add(new Row(key, cells));
      }
    });
    return rows;
  }

  private Bytes key() {
    return Bytes.utf8("r%02d".formatted(random.nextInt(16)));
  }

  private Column column() {
    return new Column(
        List.copyOf(VERSIONS.keySet()).get(random.nextInt(3)), "q" + random.nextInt(2));
  }
}
