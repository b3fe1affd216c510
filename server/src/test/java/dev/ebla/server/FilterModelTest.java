package dev.ebla.server;

import static dev.ebla.server.Fixtures.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Mutation;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.Row;
import dev.ebla.model.RowCheck;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Filters and row transactions through the client, against a map. Gets are repeated while rows
 * change and cells expire, so that a stale answer from the scan cache would show.
 */
class FilterModelTest {
  private static final long SECOND = 1_000_000;
  private static final long MAX_AGE = 40 * SECOND;
  private static final Bytes COUNTER = Bytes.utf8("n");
  private static final TestClock CLOCK = new TestClock();

  private static EmbeddedCluster cluster;
  private static EblaClient client;

  private final NavigableMap<Bytes, List<Cell>> model = new TreeMap<>();
  private Random random;
  private FilterModel any;
  private Table table;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    cluster = EmbeddedCluster.start(dir, EmbeddedOptions.DEFAULTS.withClock(CLOCK));
    client = EblaClient.connect(cluster.address());
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void answersMatchTheModel(long seed) {
    random = new Random(seed);
    any = new FilterModel(random);
    String name = "t" + seed;
    TableSchema schema =
        TableSchema.builder().family("f").family("g", GcRule.parse("age=40s"), "other").build();
    client.admin().createTable(name, schema, keys("r2", "r5"));
    table = client.table(name);
    List<Selection> usual = List.of(Selection.ALL_VERSIONS, selection(), selection());
    for (int step = 0; step < 500; step++) {
      Bytes key = key();
      switch (random.nextInt(10)) {
        case 0, 1 -> table.mutate(applied(mutation(key)));
        case 2 -> checkAndMutate(key);
        case 3 -> readModifyWrite(key);
        case 4, 5, 6 -> scan(selection());
        case 7 -> CLOCK.advance(Duration.ofSeconds(random.nextInt(4)));
        default -> getAll(usual.get(random.nextInt(usual.size())));
      }
      if (step % 120 == 119) {
        client.admin().flush(name);
      }
    }
  }

  private void getAll(Selection selection) {
    List<Bytes> keys = Stream.generate(this::key).limit(5).toList();
    assertThat(table.getAll(keys, selection))
        .as("%s", selection)
        .isEqualTo(keys.stream().map(key -> expected(key, selection)).toList());
  }

  private void scan(Selection selection) {
    RowSet rows = RowSet.of(new RowRange(key(), key()), RowRange.from(key()));
    boolean reversed = random.nextBoolean();
    long limit = any.pick(1L, 3L, Long.MAX_VALUE);
    List<Row> all =
        (reversed ? model.descendingKeySet() : model.keySet())
            .stream()
                .filter(key -> !rows.intersect(RowRange.row(key)).isEmpty())
                .flatMap(key -> expected(key, selection).stream())
                .toList();
    RowScanner scanner =
        reversed ? table.scanReversed(rows, selection, limit) : table.scan(rows, selection, limit);
    assertThat(scanner.stream().toList())
        .as("%s", selection)
        .isEqualTo(all.stream().limit(limit).toList());
    assertThat(table.count(rows, selection)).isEqualTo(all.size());
  }

  private void checkAndMutate(Bytes key) {
    RowCheck check = new RowCheck(selection(), random.nextBoolean());
    RowMutation ifHolds = mutation(key);
    RowMutation otherwise = mutation(key);
    boolean holds = expected(key, check.selection()).isPresent() == check.expectsCell();
    assertThat(table.checkAndMutate(check, ifHolds, otherwise)).as("%s", check).isEqualTo(holds);
    applied(holds ? ifHolds : otherwise);
  }

  private void readModifyWrite(Bytes key) {
    Bytes text = Bytes.utf8("b");
    Bytes suffix = Bytes.utf8("y");
    int amount = random.nextInt();
    Row old = expected(key, Selection.NEWEST).orElse(new Row(key, List.of()));
    Row written =
        table.readModifyWrite(
            ReadModifyWrite.of(
                key,
                new ReadModifyWrite.Increment("f", COUNTER, amount),
                new ReadModifyWrite.Append("f", text, suffix),
                new ReadModifyWrite.Increment("f", COUNTER, 1)));
    assertThat(written.cells())
        .extracting(Cell::value)
        .containsExactly(
            old.value("f", text).orElse(Bytes.EMPTY).concat(suffix),
            Bytes.ofLong(old.value("f", COUNTER).map(Bytes::toLong).orElse(0L) + amount + 1));
    RowMutation.Builder effect = RowMutation.builder(key);
    written
        .cells()
        .forEach(cell -> effect.set("f", cell.qualifier(), cell.timestamp(), cell.value()));
    applied(effect.build());
    assertThat(expected(key, Selection.NEWEST).orElseThrow().cells()).containsAll(written.cells());
  }

  private RowMutation mutation(Bytes key) {
    RowMutation.Builder mutation = RowMutation.builder(key);
    for (int i = random.nextInt(6); i > 0; i--) {
      long time = time();
      switch (random.nextInt(50)) {
        case 0 -> mutation.deleteRow();
        case 1 -> mutation.deleteFamily(any.family());
        case 2, 3 -> mutation.deleteColumn(any.family(), any.qualifier());
        case 4, 5 -> mutation.deleteVersion(any.family(), any.qualifier(), time);
        case 6, 7 ->
            mutation.deleteVersions(any.family(), any.qualifier(), time, time + 20 * SECOND);
        default -> mutation.set(any.family(), any.qualifier(), time, any.value());
      }
    }
    return mutation.build();
  }

  private RowMutation applied(RowMutation mutation) {
    List<Cell> cells = model.computeIfAbsent(mutation.row(), key -> new ArrayList<>());
    for (Mutation change : mutation.mutations()) {
      if (change instanceof Mutation.SetCell set) {
        Cell cell = new Cell(set.family(), set.qualifier(), set.timestamp(), set.value());
        cells.removeIf(old -> FilterModel.ROW_ORDER.compare(old, cell) == 0);
        cells.add(cell);
      } else if (change instanceof Mutation.DeleteCells delete) {
        cells.removeIf(cell ->
            cell.family().equals(delete.family())
                && cell.qualifier().equals(delete.qualifier())
                && delete.from() <= cell.timestamp()
                && cell.timestamp() < delete.to());
      } else if (change instanceof Mutation.DeleteFamily delete) {
        cells.removeIf(cell -> cell.family().equals(delete.family()));
      } else {
        cells.clear();
      }
    }
    cells.sort(FilterModel.ROW_ORDER);
    return mutation;
  }

  private Optional<Row> expected(Bytes key, Selection selection) {
    List<Cell> stored =
        model.getOrDefault(key, List.of()).stream()
            .filter(cell -> cell.family().equals("f") || cell.timestamp() >= now() - MAX_AGE)
            .toList();
    return Optional.of(new Row(key, FilterModel.select(selection, key, stored)))
        .filter(row -> !row.cells().isEmpty());
  }

  private Selection selection() {
    return any.selection(this::time);
  }

  private Bytes key() {
    return Bytes.utf8("r" + random.nextInt(8));
  }

  /**
   * Half a second off the clock, which the server runs ahead of by a microsecond for each write.
   */
  private long time() {
    return now() + (5 - random.nextInt(45)) * SECOND + SECOND / 2;
  }

  private static long now() {
    return CLOCK.instant().getEpochSecond() * SECOND;
  }
}
