package dev.ebla.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import dev.ebla.client.BatchWriter;
import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.Master;
import dev.ebla.server.ServerConfig;
import dev.ebla.server.coordination.Zk;
import dev.ebla.server.embedded.EmbeddedZooKeeper;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.testkit.MiniHdfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code ebla master} and {@code ebla tablet-server} as processes with default settings, on HDFS
 * and ZooKeeper. The times of the recoveries are printed, and not asserted.
 */
class ServerProcessesTest {
  private static final TableSchema SCHEMA = TableSchema.builder().family("f").build();
  private static final String SMALL_HEAP = "-Xmx128m";
  private static final Duration DEFAULT_HEARTBEAT = Duration.ofSeconds(3);

  @TempDir static Path folder;

  private static MiniHdfs hdfs;
  private static EmbeddedZooKeeper zooKeeper;

  private final List<EblaProcess> processes = new ArrayList<>();

  /** The tablet servers that are running, by host:port. */
  private final Map<String, EblaProcess> servers = new TreeMap<>();

  private String cluster = "";

  @BeforeAll
  static void startHdfsAndZooKeeper() throws IOException {
    hdfs = new MiniHdfs(folder.resolve("hdfs"), 3, DEFAULT_HEARTBEAT);
    zooKeeper = new EmbeddedZooKeeper(folder.resolve("zookeeper"));
  }

  @AfterEach
  void killEveryProcess() {
    processes.forEach(EblaProcess::close);
    processes.clear();
    servers.clear();
  }

  @AfterAll
  static void stopHdfsAndZooKeeper() throws IOException {
    zooKeeper.close();
    hdfs.close();
  }

  @Test
  void acknowledgedWritesSurviveKillingOneServerAndThenEveryProcess() throws Exception {
    String config = configure("kills");
    Map<String, String> acknowledged;
    try (EblaClient client = EblaClient.connect(startCluster(config, 2))) {
      Table table = createTable(client);
      table.mutate(put("deleted", "v"));
      try (WriteLoad load = new WriteLoad(table)) {
        load.awaitMore();
        client.admin().flush("t");
        table.mutate(RowMutation.builder("deleted").deleteRow().build());

        outlast("SIGKILL of the root's server", servers.remove(rootServer())::close, load);
        load.awaitMore();
        load.checkNoneFailed();
        killEveryProcess();
        acknowledged = load.acknowledged();
      }
    }
    try (EblaClient client = EblaClient.connect(startCluster(config, 1))) {
      assertThat(WriteLoad.contents(client.table("t")))
          .containsAllEntriesOf(acknowledged)
          .doesNotContainKey("deleted");
    }
  }

  @Test
  @Tag("slow")
  void noCallFailsAsProcessesAreKilledFrozenAndStopped() throws Exception {
    String config = configure("faults");
    String address = startCluster(config, 5);
    EblaProcess master = processes.getLast();
    try (EblaClient client = EblaClient.connect(address);
        WriteLoad load = new WriteLoad(createTable(client))) {
      String metadata = client.connection().tabletsOf(MetadataRows.METADATA).get(0).server();
      assertThat(metadata).isNotEqualTo(rootServer());
      outlast("SIGKILL of METADATA's server", servers.remove(metadata)::close, load);
      outlast("SIGKILL of the root's server", servers.remove(rootServer())::close, load);
      freezeAndWake(rootServer(), address, load);

      // Not sooner, or its JVM's start would be timed with the first recovery.
      EblaProcess standby = new EblaProcess(folder, "master", "--config", config);
      processes.add(standby);
      outlast("SIGKILL of the master", master::close, load);
      standby.awaitReady();
      client.admin().createTable("by_the_standby", SCHEMA, List.of());

      long recoveries = recoveriesOf(client);
      EblaProcess leaving = servers.remove(rootServer());
      outlast(
          "SIGTERM of the root's server",
          () -> {
            leaving.terminate();
            leaving.awaitExit();
          },
          load);
      assertThat(recoveriesOf(client)).as("no log was replayed").isEqualTo(recoveries);
      load.awaitMore();
      load.checkNoneFailed();
    }
  }

  @Test
  @Tag("slow")
  void writersThatOutrunASmallHeapAreSlowed() throws Exception {
    String config = configure("memory");
    startServer(config, SMALL_HEAP);
    try (Master master = Master.start(ServerConfig.load(folder.resolve(config)));
        EblaClient client = EblaClient.connect(master.address())) {
      client.admin().createTable("t", SCHEMA, List.of(Bytes.utf8("3")));
      List<CompletableFuture<Void>> writers = new ArrayList<>();
      int rows = 0;
      for (int valueBytes : new int[] {10, 1_000, 50_000, 50_000, 1_000_000, 1_000_000}) {
        int count = Math.min(30_000, 40_000_000 / valueBytes);
        String prefix = writers.size() + "-";
        writers.add(
            CompletableFuture.runAsync(
                () -> flood(master.address(), prefix, count, valueBytes),
                task -> new Thread(task).start()));
        rows += count;
      }
      writers.forEach(CompletableFuture::join);

      assertThat(client.table("t").count()).isEqualTo(rows);
      assertThatThrownBy(() -> client.table("t").mutate(put("huge", "v".repeat(14 << 20))))
          .hasMessageContaining("-Xmx");
    }
  }

  @Test
  @Tag("slow")
  void aSmallHeapRecoversMoreThanItCouldHold() throws Exception {
    String config = configure("replay");
    Files.writeString(folder.resolve(config), "flush.size = 1g", StandardOpenOption.APPEND);
    EblaProcess large = startServer(config, "-Xmx2g");
    try (Master master = Master.start(ServerConfig.load(folder.resolve(config)));
        EblaClient client = EblaClient.connect(master.address(), Duration.ofMinutes(3))) {
      client.admin().createTable("t", SCHEMA, List.of());
      flood(master.address(), "r", 600_000, 10);
      assertThat(client.admin().servers().get(0).memtableBytes()).isGreaterThan(128 << 20);

      large.close();
      startServer(config, SMALL_HEAP);

      assertThat(client.table("t").count()).isEqualTo(600_000);
    }
  }

  private static long recoveriesOf(EblaClient client) {
    return client.admin().events("t").stream().filter(e -> e.kind().equals("recovered")).count();
  }

  private static Table createTable(EblaClient client) {
    List<Bytes> splits = IntStream.range(1, 10).mapToObj(i -> Bytes.utf8("" + i)).toList();
    client.admin().createTable("t", SCHEMA, splits);
    return client.table("t");
  }

  private EblaProcess startServer(String config, String heap) throws Exception {
    List<String> options = List.of(heap, "-XX:+ExitOnOutOfMemoryError");
    EblaProcess server = new EblaProcess(folder, options, "tablet-server", "--config", config);
    processes.add(server);
    server.awaitReady();
    return server;
  }

  private interface Fault {
    void strike() throws Exception;
  }

  private static void outlast(String name, Fault fault, WriteLoad load) throws Exception {
    load.awaitMore();
    load.checkAllAreReadable();
    Stopwatch time = Stopwatch.createStarted();
    fault.strike();
    load.checkAllAreReadable();
    System.out.printf(
        "%s: every row was read after %.1f s%n", name, time.elapsed().toMillis() / 1e3);
  }

  /** A client that has slept through it all leaves a read for the server to find when it wakes. */
  private void freezeAndWake(String server, String address, WriteLoad load) throws Exception {
    EblaProcess frozen = servers.remove(server);
    try (EblaClient sleeper = EblaClient.connect(address);
        EblaClient client = EblaClient.connect(address)) {
      TabletLocation tablet =
          client.admin().tablets("t").stream()
              .filter(one -> one.server().equals(server))
              .findFirst()
              .orElseThrow();
      String row = tablet.range().start().toUtf8() + "!";
      Table stale = sleeper.table("t");
      stale.mutate(put(row, "old"));

      outlast("SIGSTOP of the root's server", () -> frozen.signal("STOP"), load);
      load.table().mutate(put(row, "new"));
      CompletableFuture<Optional<Row>> read = stale.getAsync(Bytes.utf8(row), Selection.NEWEST);
      frozen.signal("CONT");

      assertThat(read.get().orElseThrow().cells().get(0).value().toUtf8()).isEqualTo("new");
      assertThat(frozen.awaitExit()).isEqualTo(1);
      assertThat(frozen.errors()).contains("the tablet-server stopped");
    }
  }

  private static void flood(String address, String prefix, int count, int valueBytes) {
    Random random = new Random(count);
    try (EblaClient client = EblaClient.connect(address, Duration.ofMinutes(3));
        BatchWriter writer = client.table("t").batchWriter()) {
      for (int i = 0; i < count; i++) {
        byte[] value = new byte[valueBytes];
        random.nextBytes(value);
        writer.add(
            RowMutation.builder(prefix + i).set("f", Bytes.EMPTY, Bytes.wrap(value)).build());
      }
    }
  }

  /** Sets only where things are. Returns the file's name. */
  private String configure(String name) throws IOException {
    cluster = name;
    String settings =
        """
        root = %1$s/%2$s
        zookeeper = %3$s
        zookeeper.path = /%2$s
        master.port = 0
        tablet-server.port = 0
        locality.datanode = %4$s
        """
            .formatted(hdfs.uri(), cluster, zooKeeper.address(), hdfs.transferAddress(0));
    return Files.writeString(folder.resolve(cluster + ".properties"), settings)
        .getFileName()
        .toString();
  }

  /** Returns the address of the master, which is the last process. */
  private String startCluster(String config, int tabletServers) throws Exception {
    for (int i = 0; i < tabletServers; i++) {
      processes.add(new EblaProcess(folder, "tablet-server", "--config", config));
    }
    for (EblaProcess server : processes) {
      servers.put(server.awaitReady().substring("ebla://".length()), server);
    }
    processes.add(new EblaProcess(folder, "master", "--config", config));
    return processes.get(tabletServers).awaitReady();
  }

  private String rootServer() throws IOException {
    try (Zk zk = Zk.connect(zooKeeper.address(), "/" + cluster, Duration.ofSeconds(30))) {
      return await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Metadata.root(zk).orElseThrow().owner(), Objects::nonNull)
          .address();
    }
  }

  private static RowMutation put(String key, String value) {
    return RowMutation.builder(key).set("f", "q", value).build();
  }
}
