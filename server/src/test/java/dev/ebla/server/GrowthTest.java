package dev.ebla.server;

import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.putAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ebla.client.EblaClient;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that is only ever written to, on thresholds small enough to split METADATA too. */
class GrowthTest {
  private static final EmbeddedOptions SMALL =
      EmbeddedOptions.DEFAULTS
          .withServers(3)
          .withSetting("split.size", "48k")
          .withSetting("flush.size", "256k");

  @Test
  void aTableGrowsOverTheServersAndLeavesNoFileBehind(@TempDir Path dir) throws Exception {
    TestClock clock = new TestClock();
    Map<String, String> expected = new TreeMap<>();
    long tableId;
    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, SMALL.withClock(clock));
        EblaClient client = EblaClient.connect(cluster.address())) {
      StorageOptions smallBlocks = StorageOptions.ROWS.withBlockBytes(4096);
      TableSchema schema =
          TableSchema.builder().family("f").group(LocalityGroup.DEFAULT, smallBlocks).build();
      tableId = client.admin().createTable("t", schema, List.of()).id();
      Random random = new Random(1);
      for (int round = 0; round < 40 && client.admin().tablets("t").size() <= 100; round++) {
        int before = client.admin().tablets("t").size();
        Map<String, String> more = randomRows(random, "%02d-".formatted(round));
        putAll(client.table("t"), more);
        expected.putAll(more);
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> client.admin().tablets("t").size() > before);
      }
      assertThat(contents(client.table("t"))).isEqualTo(expected);

      cluster.catchUp();
      List<TabletLocation> tablets = client.admin().tablets("t");
      assertThat(tablets).hasSizeGreaterThan(100);
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() ->
              assertThat(client.admin().servers())
                  .hasSize(3)
                  .allMatch(server -> server.tablets() >= tablets.size() / 3));
      try (Node observer = new Node("observer", cluster.config().node(0))) {
        Metadata metadata = new Metadata(observer.zk(), observer.connection());
        assertThat(metadata.tabletsOf(MetadataRows.METADATA.id())).hasSizeGreaterThan(1);
        assertThat(metadata.tabletsOf(MetadataRows.ROOT.id())).hasSize(1);
      }
      cluster.kill();
    }

    try (EmbeddedCluster cluster = EmbeddedCluster.start(dir, SMALL.withClock(clock));
        EblaClient client = EblaClient.connect(cluster.address())) {
      assertThat(contents(client.table("t"))).isEqualTo(expected);
      Path folder = dir.resolve("data").resolve(Folders.table(tableId));
      client.admin().dropTable("t");
      cluster.catchUp();
      assertThat(filesIn(folder, ".sst")).as("kept, to undo the drop").isNotEmpty();
      clock.advance(Duration.ofDays(3).plusMinutes(1));
      cluster.catchUp();
      assertThat(folder).doesNotExist();
    }
  }

  /** Long keys make long rows in METADATA, and random values do not compress. */
  private static Map<String, String> randomRows(Random random, String prefix) {
    Map<String, String> rows = new TreeMap<>();
    for (int i = 0; i < 1_500; i++) {
      rows.put(prefix + text(random, 60), text(random, 600));
    }
    return rows;
  }

  private static String text(Random random, int bytes) {
    byte[] noise = new byte[bytes];
    random.nextBytes(noise);
    return Base64.getEncoder().encodeToString(noise);
  }
}
