package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.failsWith;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.Table;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowCheck;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.node.Node;
import dev.ebla.server.serving.Serving;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server whose replies come late, or never. */
class LostRepliesTest {
  private static final Bytes ROW = Bytes.utf8("r");
  private static final Bytes Q = Bytes.utf8("q");
  private static final Duration BRIEF = Duration.ofMillis(300);

  private EmbeddedCluster cluster;
  private Node node;
  private Cable cable;
  private EblaClient client;
  private Table table;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    cluster = EmbeddedCluster.start(dir);
    client = EblaClient.connect(cluster.address());
    client.admin().createTable("first", SCHEMA, List.of());
    client.admin().tablets("first");
    node = new Node("far", cluster.config().node(0));
    cable = new Cable(node.address());
    new Serving(
        node,
        new ServerInfo("far", cable.address(), "127.0.0.1", ""),
        cluster.config().servingLimits());
    client.admin().createTable("t", SCHEMA, List.of());
    assertThat(client.admin().tablets("t"))
        .extracting(TabletLocation::server)
        .containsExactly(cable.address());
    table = client.table("t");
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    cable.close();
    node.close();
    cluster.kill();
  }

  @Test
  void onlyWhatIsSafeToRepeatIsSentAgain() throws IOException {
    table.increment(ROW, "f", Q, 1);
    cable.holdReplies();
    CompletableFuture<Void> write = table.mutateAsync(put("plain", "v"));
    List<CompletableFuture<?>> once =
        List.of(
            table.incrementAsync(ROW, "f", Q, 10),
            table.appendAsync(Bytes.utf8("text"), "f", Q, Q),
            table.checkAndMutateAsync(
                RowCheck.lacks("f", Q), put("lock", "won"), put("lock", "lost")));
    Map<String, String> applied =
        Map.of("plain", "v", "r", Bytes.ofLong(11).toUtf8(), "text", "q", "lock", "won");
    try (EblaClient witness = EblaClient.connect(cluster.address())) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> contents(witness.table("t")).equals(applied));
    }

    cable.reset();

    write.join();
    for (CompletableFuture<?> call : once) {
      assertThatThrownBy(call::join).cause().matches(failsWith(Code.OUTCOME_UNKNOWN));
    }
    assertThat(contents(table)).isEqualTo(applied);
  }

  @Test
  void callsEndAtTheirDeadlineAndAScanGoesOnAfterALateReply() {
    Map<String, String> rows =
        rows(
            "x".repeat(1000),
            IntStream.range(0, 1000).mapToObj("row%04d"::formatted).toArray(String[]::new));
    putAll(table, rows);
    Table hasty = table.withTimeout(BRIEF);
    Iterator<Row> scan =
        hasty.scan(RowSet.of(RowRange.prefix(Bytes.utf8("row"))), Selection.NEWEST).iterator();
    List<String> seen = new ArrayList<>();
    Runnable readOn = () -> scan.forEachRemaining(row -> seen.add(row.key().toUtf8()));
    await().ignoreExceptionsMatching(failsWith(Code.TIMED_OUT)).until(scan::hasNext);

    cable.holdReplies();
    assertThatThrownBy(readOn::run).matches(failsWith(Code.TIMED_OUT));
    assertThatThrownBy(() -> hasty.get(ROW, Selection.NEWEST))
        .matches(failsWith(Code.TIMED_OUT))
        .hasMessageStartingWith("gave up after 0.3 s");
    cable.releaseReplies();

    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptionsMatching(failsWith(Code.TIMED_OUT))
        .untilAsserted(readOn::run);
    assertThat(seen).containsExactlyElementsOf(rows.keySet());
  }
}
