package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.failsWith;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.load;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.range;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.Admin;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Limits;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client's API against a cluster of two servers. */
class ClientTest {
  private static final Bytes Q = Bytes.utf8("q");
  private static final String KILOBYTE = "x".repeat(1000);

  private static EmbeddedCluster cluster;
  private static EblaClient client;
  private static Admin admin;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    cluster = EmbeddedCluster.start(dir, EmbeddedOptions.DEFAULTS.withServers(2));
    client = EblaClient.connect(cluster.address());
    admin = client.admin();
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void tabletsTileTheTableAndSpreadOverServers() {
    admin.createTable("spread", SCHEMA, keys("m", "", "c", "m"));
    admin.split("spread", keys("t", "c"));
    List<TabletLocation> tablets = admin.tablets("spread");
    assertThat(tablets.stream().map(TabletLocation::range))
        .containsExactly(
            range("", "c"), range("c", "m"), range("m", "t"), RowRange.from(Bytes.utf8("t")));
    assertThat(tablets).filteredOn(t -> t.server().equals(cluster.serverAddress(0))).hasSize(2);
  }

  @Test
  void aRecreatedNameBringsNothingBack() {
    Table old = create("again");
    old.mutate(put("a", "old"));
    assertThatThrownBy(() -> create("again")).matches(failsWith(Code.ALREADY_EXISTS));

    admin.dropTable("again");
    assertThat(admin.tables()).doesNotContain("again");
    assertThatThrownBy(() -> client.table("again"))
        .hasMessageStartingWith("no table is named 'again'; create it");
    assertThat(contents(create("again"))).isEmpty();
    assertThatThrownBy(() -> old.mutate(put("a", "late")))
        .matches(failsWith(Code.NOT_FOUND))
        .hasMessage("table 'again' has been dropped");
  }

  @Test
  void badRequestsAreRefusedByNameAndChangeNothing() {
    Table table = create("strict");
    RowMutation half = RowMutation.builder("a").set("f", "q", "1").set("nope", "q", "2").build();
    Selection unknown = Selection.NEWEST.family("nope");
    List<Runnable> requests =
        List.of(
            () -> table.mutate(half),
            () -> table.mutateAll(List.of(half)),
            () -> table.get(Q, unknown),
            () -> table.scan(RowSet.ALL, unknown).iterator().hasNext());
    for (Runnable request : requests) {
      assertThatThrownBy(request::run)
          .matches(failsWith(Code.INVALID_ARGUMENT))
          .hasMessageContaining("unknown family 'nope'");
    }
    assertThat(table.count()).isZero();
    assertThatThrownBy(() -> admin.findTable("../servers"))
        .hasMessageContaining("not a table name");
    assertThatThrownBy(() -> admin.split("strict", keys("k".repeat(Limits.ROW_KEY_BYTES))))
        .hasMessageContaining("a split key");
  }

  @Test
  void scansCrossEmptyTabletsAndHonourRangesAndLimits() {
    Table table = create("ranges", "b", "c", "d", "e");
    putAll(table, rows("v", "a1", "a2", "e", "e1", "z"));
    assertThat(keysOf(table.scan(RowSet.NONE, Selection.NEWEST))).isEmpty();
    assertThat(keysOf(table.scan(RowSet.ALL, Selection.NEWEST, 0))).isEmpty();
    assertThat(keysOf(table.scan(RowSet.ALL, Selection.NEWEST, 3)))
        .containsExactly("a1", "a2", "e");
    RowSet two = RowSet.of(range("a2", "e"), range("e1", "z"));
    assertThat(keysOf(table.scan(two, Selection.NEWEST))).containsExactly("a2", "e1");
    assertThat(table.count()).isEqualTo(5);
  }

  @Test
  void aScanResumesAfterASplitAndAServersDeath() throws IOException {
    Table table = create("resume");
    Map<String, String> rows = manyRows(3000);
    putAll(table, rows);
    List<String> seen = new ArrayList<>();
    for (Row row : table.scan(RowSet.ALL, Selection.NEWEST)) {
      seen.add(row.key().toUtf8());
      if (seen.size() == 10) {
        admin.split("resume", keys("row1500", "row2500"));
        for (int server = 0; server < 2; server++) {
          cluster.killServer(server);
          cluster.startServer(server);
        }
      }
    }
    assertThat(seen).containsExactlyElementsOf(rows.keySet());
  }

  @Test
  void aScanFailsIfAnOverwriteComesBetweenItsPages() throws IOException {
    Table table = create("conflict", "row2000");
    putAll(table, manyRows(3000));
    Iterator<Row> survivesUpsert = table.scan(RowSet.ALL, Selection.NEWEST).iterator();
    survivesUpsert.next();
    load(client, "conflict", rows("new", "row2999"), RowSet.NONE);
    assertThat(survivesUpsert).toIterable().hasSize(2999);

    Iterator<Row> scan = table.scan(RowSet.ALL, Selection.NEWEST).iterator();
    scan.next();
    load(client, "conflict", rows("new", "a", "z"), RowSet.ALL);
    assertThatThrownBy(() -> scan.forEachRemaining(row -> {})).matches(failsWith(Code.CONFLICT));
    assertThat(contents(table)).isEqualTo(rows("new", "a", "z"));
  }

  @Test
  void aRowWiderThanAPageArrivesWholeAndInOneState() {
    Table table = create("wide");
    Function<Integer, RowMutation> state =
        n -> {
          RowMutation.Builder row = RowMutation.builder("wide");
          IntStream.range(0, 100).forEach(q -> row.set("f", "q" + q, n.toString().repeat(100_000)));
          return row.build();
        };
    table.mutate(state.apply(0));
    for (int n = 1; n <= 3; n++) {
      CompletableFuture<Void> write = table.mutateAsync(state.apply(n));
      List<Row> rows = table.scan(RowSet.ALL, Selection.NEWEST).stream().toList();
      assertThat(rows).hasSize(1);
      assertThat(rows.get(0).cells().size()).isEqualTo(100);
      assertThat(rows.get(0).cells().stream().map(Cell::value).distinct().count()).isOne();
      write.join();
    }
  }

  @Test
  void mutateAllKeepsTheOrderOfOneRow() {
    Table table = create("order");
    table.mutateAll(IntStream.range(0, 300).mapToObj(i -> put("r" + i % 3, "" + i)).toList());
    assertThat(contents(table)).isEqualTo(Map.of("r0", "297", "r1", "298", "r2", "299"));
  }

  @Test
  void callbacksMayBlockOnTheClient() {
    Table table = create("callback");
    Optional<Row> row =
        table.mutateAsync(put("q", "v")).thenApply(done -> table.get(Q, Selection.NEWEST)).join();
    assertThat(row.orElseThrow().value("f", Q)).contains(Bytes.utf8("v"));
    assertThat(table.getAsync(Bytes.utf8("absent"), Selection.NEWEST).join()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deletingTheNewestVersionUncoversNothing(boolean flushed) {
    Table table = create("versions-" + flushed);
    for (long timestamp : new long[] {10, 20}) {
      table.mutate(RowMutation.builder("r").set("f", Q, timestamp, Q).build());
      if (flushed) {
        admin.flush(table.descriptor().name());
      }
    }
    table.mutate(RowMutation.builder("r").add(new Mutation.DeleteCells("f", Q, 20, 21)).build());
    assertThat(table.get(Bytes.utf8("r"), Selection.ALL_VERSIONS)).isEmpty();
  }

  @Test
  void callsOnAClosedClientFail() {
    create("closed");
    EblaClient other = EblaClient.connect(cluster.address());
    Table table = other.table("closed");
    other.close();
    assertThatThrownBy(() -> table.mutate(put("a", "b"))).matches(failsWith(Code.CANCELLED));
    assertThatThrownBy(table::count).matches(failsWith(Code.CANCELLED));
  }

  private static Table create(String name, String... splits) {
    admin.createTable(name, SCHEMA, keys(splits));
    return client.table(name);
  }

  private static Map<String, String> manyRows(int count) {
    return rows(
        KILOBYTE, IntStream.range(0, count).mapToObj("row%04d"::formatted).toArray(String[]::new));
  }

  private static List<String> keysOf(RowScanner scanner) {
    return scanner.stream().map(row -> row.key().toUtf8()).toList();
  }
}
