package dev.ebla.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedZooKeeper;
import dev.ebla.testkit.MiniHdfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ebla master} and {@code ebla tablet-server} as processes, on HDFS and ZooKeeper. */
class ServerProcessesTest {
  @TempDir static Path folder;
  private static MiniHdfs hdfs;
  private static EmbeddedZooKeeper zooKeeper;

  private final List<EblaProcess> processes = new ArrayList<>();
  private final Map<String, String> acknowledged = new ConcurrentSkipListMap<>();
  private final Semaphore writes = new Semaphore(0);

  /** The one write whose outcome the writer did not learn. */
  private volatile String inDoubt = "";

  @BeforeAll
  static void startHdfsAndZooKeeper() throws IOException {
    hdfs = new MiniHdfs(folder.resolve("hdfs"), 1);
    zooKeeper = new EmbeddedZooKeeper(folder.resolve("zookeeper"));
    Files.writeString(
        folder.resolve("ebla.properties"),
        """
        root = %s/ebla
        zookeeper = %s
        zookeeper.session-timeout = 5s
        master.port = 0
        tablet-server.port = 0
        locality.datanode = %s
        hadoop.dfs.replication = 1
        """
            .formatted(hdfs.uri(), zooKeeper.address(), hdfs.transferAddress(0)));
  }

  @AfterEach
  void killEveryProcess() {
    processes.forEach(EblaProcess::close);
    processes.clear();
  }

  @AfterAll
  static void stopHdfsAndZooKeeper() throws IOException {
    zooKeeper.close();
    hdfs.close();
  }

  @Test
  void acknowledgedWritesSurviveKillingOneServerAndThenEveryProcess() throws Exception {
    CompletableFuture<Void> writer;
    try (EblaClient client = EblaClient.connect(startCluster(2))) {
      List<Bytes> splits = Stream.of("2", "4", "6", "8").map(Bytes::utf8).toList();
      client.admin().createTable("t", TableSchema.builder().family("f").build(), splits);
      assertThat(client.admin().tablets("t").stream().map(t -> t.server()).distinct()).hasSize(2);
      Table table = client.table("t");
      table.mutateAll(IntStream.range(0, 1_000).mapToObj(i -> put(key(i), "flushed")).toList());
      IntStream.range(0, 1_000).forEach(i -> acknowledged.put(key(i), "flushed"));
      client.admin().flush("t");
      table.mutate(RowMutation.builder(key(0)).deleteRow().build());
      acknowledged.remove(key(0));

      writer = CompletableFuture.runAsync(() -> writeUntilClosed(table));
      awaitMoreWrites();
      processes.get(0).close();
      awaitMoreWrites();
      killEveryProcess();
    }
    assertThat(writer)
        .failsWithin(1, TimeUnit.MINUTES)
        .withThrowableThat()
        .withCauseInstanceOf(EblaException.class);

    try (EblaClient client = EblaClient.connect(startCluster(1))) {
      Map<String, String> stored = readAll(client.table("t"));
      if ("logged".equals(stored.get(inDoubt))) {
        acknowledged.put(inDoubt, "logged");
      }
      assertThat(stored).isEqualTo(acknowledged);
    }
  }

  private String startCluster(int tabletServers) throws Exception {
    for (int i = 0; i <= tabletServers; i++) {
      String role = i < tabletServers ? "tablet-server" : "master";
      processes.add(new EblaProcess(folder, role, "--config", "ebla.properties"));
    }
    String master = "";
    for (EblaProcess process : processes) {
      master = process.awaitReady();
    }
    return master;
  }

  /** Overwrites flushed rows, and then adds new ones, going round all tablets. */
  private void writeUntilClosed(Table table) {
    for (int i = 900; ; i++) {
      inDoubt = key(i);
      table.mutate(put(inDoubt, "logged"));
      acknowledged.put(inDoubt, "logged");
      writes.release();
    }
  }

  private void awaitMoreWrites() throws InterruptedException {
    writes.drainPermits();
    assertThat(writes.tryAcquire(200, 2, TimeUnit.MINUTES)).isTrue();
  }

  private static Map<String, String> readAll(Table table) {
    Map<String, String> rows = new TreeMap<>();
    try (RowScanner scan = table.scan(RowSet.ALL, Selection.NEWEST)) {
      scan.forEach(row -> rows.put(row.key().toUtf8(), row.cells().get(0).value().toUtf8()));
    }
    return rows;
  }

  private static String key(int number) {
    return number % 10 + "-" + number;
  }

  private static RowMutation put(String key, String value) {
    return RowMutation.builder(key).set("f", "q", value).build();
  }
}
