package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.client.TabletEvent;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.DataGrpc;
import dev.ebla.protocol.wire.ScanRequest;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import dev.ebla.server.master.Mastery;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Node;
import dev.ebla.server.serving.Serving;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may serve, and who is the master, when processes are cut off or lose their locks. */
class LocksTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private EmbeddedCluster cluster;
  private EblaClient client;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    cluster =
        EmbeddedCluster.start(
            dir,
            EmbeddedOptions.DEFAULTS
                .withSetting("lock.lease", "2s")
                .withSetting("master.port", "0"));
    client = EblaClient.connect(cluster.address());
    client.admin().createTable("first", SCHEMA, List.of());
    client.admin().tablets("first");
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    cluster.kill();
  }

  @Test
  void aServerThatIsCutOffFromAllButAClientServesNothingStale() throws Exception {
    Node.Settings direct = cluster.config().node(0);
    Cable toZooKeeper = new Cable(direct.zooKeeper());
    try (Node node = new Node("cut-off", via(toZooKeeper.address(), direct.sessionTimeout()))) {
      Cable toServer = new Cable(node.address());
      ServerInfo info = new ServerInfo("cut-off", toServer.address(), "127.0.0.1", "");
      new Serving(node, info, cluster.config().servingLimits());
      Table table = tableOn(toServer.address());
      table.mutate(put("a", "old"));
      assertThat(scanAt(node, table)).contains("old");

      toZooKeeper.close();
      toServer.close();
      table.mutate(put("a", "new"));

      assertThatThrownBy(() -> scanAt(node, table))
          .isInstanceOf(StatusRuntimeException.class)
          .hasMessageContaining("lock");
      assertThat(node.isStopping()).as("it has heard of nothing").isFalse();
      assertThat(client.admin().events("t")).extracting(TabletEvent::kind).contains("recovered");
    }
  }

  @Test
  void aServerThatOnlyTheMasterCannotReachLosesItsLockAndExits() throws Exception {
    try (Node node = new Node("cut-off", cluster.config().node(0))) {
      Cable toServer = new Cable(node.address());
      ServerInfo info = new ServerInfo("cut-off", toServer.address(), "127.0.0.1", "");
      new Serving(node, info, cluster.config().servingLimits());
      Table table = tableOn(toServer.address());
      table.mutate(put("a", "v"));

      toServer.close();

      assertThatThrownBy(node::awaitTermination).hasMessageContaining("revoked");
      assertThat(contents(table)).isEqualTo(rows("v", "a"));
    }
  }

  @Test
  void aNewMasterFindsATabletThatItsServerDoesNotHave() throws Exception {
    try (TabletServer forgetful = TabletServer.start(cluster.config());
        Node node = new Node("observer", cluster.config().node(0))) {
      cluster.killMaster();
      ServerInfo owner =
          node.members().liveServers().values().stream()
              .filter(one -> forgetful.address().endsWith(one.address()))
              .findFirst()
              .orElseThrow();
      Catalog catalog = new Catalog(node.zk());
      TableDescriptor table = new TableDescriptor(catalog.newId(), "t", SCHEMA);
      catalog.beginCreating(table, "id");
      TabletRecord claimed = TabletRecord.empty(table.id(), RowRange.ALL).next().owner(owner).at(0);
      new Metadata(node.zk(), node.connection()).createIfAbsent(List.of(claimed));
      catalog.publish(table, "id");

      cluster.startMaster();

      assertThatThrownBy(forgetful::awaitTermination).hasMessageContaining("revoked");
      putAll(client.table("t"), rows("v", "a"));
      assertThat(contents(client.table("t"))).isEqualTo(rows("v", "a"));
    }
  }

  @Test
  void aMasterWhoseSessionExpiresExitsAndAStandbyTakesOver() throws Exception {
    cluster.killMaster();
    Cable toZooKeeper = new Cable(cluster.config().node(0).zooKeeper());
    try (Node first = new Node("master", via(toZooKeeper.address(), Duration.ofSeconds(3)))) {
      new Mastery(first, cluster.config().masterLimits());
      FutureTask<Master> standby = new FutureTask<>(() -> Master.start(cluster.config()));
      new Thread(standby).start();
      client.admin().createTable("second", SCHEMA, List.of());
      assertThat(standby).isNotDone();

      toZooKeeper.close();

      assertThatThrownBy(first::awaitTermination).hasMessageContaining("session expired");
      try (Master second = standby.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
          EblaClient itsClient = EblaClient.connect(second.address())) {
        itsClient.admin().createTable("third", SCHEMA, List.of());
        assertThat(itsClient.admin().tablets("third")).hasSize(1);
      }
    }
  }

  @Test
  void oneLookupFetchesTheLocationsOfFurtherTablets() throws Exception {
    cluster.startServer(1);
    client.admin().createTable("t", SCHEMA, keys("1", "2", "3", "4", "5"));
    cluster.catchUp();
    List<TabletLocation> tablets = client.admin().tablets("t");
    Table table = client.table("t");
    table.mutate(put("0", "v"));

    cluster.killMaster();
    cluster.killServer(0); // and with it METADATA

    List<TabletLocation> left =
        tablets.stream()
            .skip(1)
            .filter(one -> one.server().equals(cluster.serverAddress(1)))
            .toList();
    assertThat(left)
        .hasSizeGreaterThan(1)
        .allSatisfy(one -> table.mutate(put(one.range().start().toUtf8(), "v")));
  }

  /** A new table goes to the server with the fewest tablets. */
  private Table tableOn(String server) {
    client.admin().createTable("t", SCHEMA, List.of());
    assertThat(client.admin().tablets("t"))
        .extracting(TabletLocation::server)
        .containsExactly(server);
    return client.table("t");
  }

  private Node.Settings via(String zooKeeper, Duration sessionTimeout) {
    Node.Settings usual = cluster.config().node(0);
    return new Node.Settings(
        usual.root(),
        usual.hadoop(),
        zooKeeper,
        usual.zooKeeperPath(),
        sessionTimeout,
        usual.bind(),
        usual.host(),
        usual.clock());
  }

  /** What a client gets that still takes this node for the table's server. */
  private static String scanAt(Node node, Table table) {
    ScanRequest request =
        ScanRequest.newBuilder()
            .setTableId(table.descriptor().id())
            .setRows(Packing.packRows(RowSet.ALL))
            .setSelection(Packing.pack(out -> RequestCodec.writeSelection(out, Selection.NEWEST)))
            .setMaxBytes(1 << 20)
            .setMaxRows(1)
            .build();
    return Lists.newArrayList(
            DataGrpc.newBlockingStub(node.connection().channel(node.address())).scan(request))
        .toString();
  }
}
