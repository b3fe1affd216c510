package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.load;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.rows;
import static dev.ebla.server.Fixtures.stage;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.LoadTicket;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.wire.DataGrpc;
import dev.ebla.protocol.wire.ScanChunk;
import dev.ebla.protocol.wire.ScanRequest;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scans that find little, ask for much, or are overtaken by writes and failures. */
class ScansTest {
  private static final Bytes Q = Bytes.utf8("q");

  private static EmbeddedCluster cluster;
  private static EblaClient client;

  /** 100,000 rows in four tablets. The first and the last have the value "hit". */
  private static Table many;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    cluster = EmbeddedCluster.start(dir);
    client = EblaClient.connect(cluster.address());
    many = create("many", SCHEMA, key(20_000), key(40_000), key(99_000));
    Map<String, String> rows =
        rows("miss", IntStream.range(0, 100_000).mapToObj(ScansTest::key).toArray(String[]::new));
    rows.putAll(rows("hit", key(0), key(99_999)));
    load(client, "many", rows, RowSet.NONE);
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void aFilterThatMatchesTheFirstAndLastRowsFindsBoth() {
    Selection hits = Selection.NEWEST.where(Filter.value(Bytes.utf8("hit")));
    assertThat(keysOf(many.scan(RowSet.ALL, hits))).containsExactly(key(0), key(99_999));
    assertThat(keysOf(many.scanReversed(RowSet.ALL, hits))).containsExactly(key(99_999), key(0));
    assertThat(many.count(RowSet.ALL, Selection.NEWEST.where(new Filter.Sample(0.1, 7))))
        .isBetween(9_500L, 10_500L);
  }

  @Test
  void aPageWhoseTimeIsUpEndsEmptyAndSaysWhereToGoOn() {
    Selection nothing = Selection.NEWEST.where(Filter.none());
    assertThat(many.count(RowSet.ALL, nothing)).isZero();
    ScanRequest request =
        ScanRequest.newBuilder()
            .setTableId(many.descriptor().id())
            .setRows(Packing.packRows(RowSet.ALL))
            .setSelection(Packing.pack(out -> RequestCodec.writeSelection(out, nothing)))
            .setMaxBytes(1 << 20)
            .setMaxRows(Long.MAX_VALUE)
            .setMaxNanos(0)
            .build();
    ScanChunk page =
        DataGrpc.newBlockingStub(client.connection().channel(cluster.serverAddress(0)))
            .scan(request)
            .next();

    assertThat(page.getRowCount()).isZero();
    assertThat(Packing.bytes(page.getResumeKey())).isEqualTo(Bytes.utf8(key(0)).successor());
  }

  @Test
  void aScanOfFiftyThousandKeysReturnsJustThose() {
    List<String> wanted = IntStream.range(0, 50_000).mapToObj(i -> key(2 * i + 1)).toList();
    RowSet rows = new RowSet(wanted.stream().map(key -> RowRange.row(Bytes.utf8(key))).toList());

    assertThat(keysOf(many.scan(rows, Selection.NEWEST))).isEqualTo(wanted);
    assertThat(keysOf(many.scanReversed(rows, Selection.NEWEST))).isEqualTo(Lists.reverse(wanted));
    assertThat(many.count(rows, Selection.NEWEST)).isEqualTo(50_000);
  }

  @Test
  void aScanOfTwoKeysThatLosesItsServerReturnsNoOthers() throws IOException {
    RowSet two = RowSet.of(RowRange.row(Bytes.utf8(key(1))), RowRange.row(Bytes.utf8(key(20_000))));
    Iterator<Row> scan = many.scan(two, Selection.NEWEST).iterator();
    List<Row> seen = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      seen.add(scan.next());
      cluster.killServer(0);
      cluster.startServer(0);
    }

    assertThat(scan.hasNext()).isFalse();
    assertThat(seen).extracting(row -> row.key().toUtf8()).containsExactly(key(1), key(20_000));
  }

  @Test
  void aValueFilterNeverFindsWhatANewerLayerReplaced() {
    Table table = create("updated", TableSchema.builder().family("f").build());
    for (long value : new long[] {1, 9}) {
      table.mutate(RowMutation.builder("r").set("f", Q, Bytes.ofLong(value)).build());
      client.admin().flush("updated");
    }

    Filter belowFive = new Filter.ValueRange(Bytes.EMPTY, Bytes.ofLong(5));
    assertThat(table.count(RowSet.ALL, Selection.NEWEST.where(belowFive))).isZero();
    assertThat(table.count(RowSet.ALL, Selection.ALL_VERSIONS.where(belowFive))).isOne();
  }

  @Test
  void aReaderInsideAWideRowSeesOneStateOfItsGroups() throws IOException {
    Table table =
        create(
            "wide",
            TableSchema.builder().family("f").family("g", GcRule.KEEP_ALL, "other").build());
    table.mutateAll(List.of(wideRow("1"), put("z", "last")));
    client.admin().flush("wide");
    List<Row> pieces = new ArrayList<>();
    try (RowScanner scanner = table.scan(RowSet.ALL, Selection.NEWEST).inPieces()) {
      pieces.add(scanner.iterator().next());
      JobControl jobs = JobControl.of(client);
      LoadTicket ticket = jobs.beginLoad("wide", "rewrite");
      jobs.commitLoad(ticket.attemptId(), stage(ticket, List.of(wideRow("2"))), RowSet.NONE);
      client.admin().compact("wide");
      scanner.forEach(pieces::add);
    }

    assertThat(pieces.removeLast().key()).isEqualTo(Bytes.utf8("z"));
    assertThat(pieces.size()).isGreaterThan(20);
    assertThat(pieces.stream().map(Row::key).distinct()).containsExactly(Bytes.utf8("wide"));
    assertThat(firstBytes(pieces.stream())).isEqualTo("1".repeat(1200));
    assertThat(firstBytes(table.get(Bytes.utf8("wide"), Selection.NEWEST).stream()))
        .isEqualTo("2".repeat(1200));
  }

  /** 12 MB: more than a reply to a get, and more than a reader of pieces keeps in memory. */
  private static RowMutation wideRow(String digit) {
    RowMutation.Builder row = RowMutation.builder("wide");
    IntStream.range(0, 1200)
        .forEach(i -> row.set(i % 2 == 0 ? "f" : "g", "q" + i, digit.repeat(10_000)));
    return row.build();
  }

  private static String firstBytes(Stream<Row> rows) {
    return rows.flatMap(row -> row.cells().stream())
        .map(cell -> cell.value().toUtf8().substring(0, 1))
        .collect(Collectors.joining());
  }

  private static String key(int number) {
    return Integer.toString(1_000_000 + number);
  }

  private static Table create(String name, TableSchema schema, String... splits) {
    client.admin().createTable(name, schema, keys(splits));
    return client.table(name);
  }

  private static List<String> keysOf(RowScanner scanner) {
    return scanner.stream().map(row -> row.key().toUtf8()).toList();
  }
}
