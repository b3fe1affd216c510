package dev.ebla.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.server.master.MasterLimits;
import dev.ebla.server.node.Node;
import dev.ebla.server.serving.ServingLimits;
import dev.ebla.server.tablet.MajorSchedule;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerConfigTest {
  private static final String REQUIRED = "root=hdfs://namenode:8020/ebla\nzookeeper=zk1:2181\n";

  @TempDir Path dir;

  @Test
  void defaults() throws IOException {
    ServerConfig config = read(REQUIRED);
    long quarter = Runtime.getRuntime().maxMemory() / 4;
    Node.Settings node = config.node(config.masterPort());
    assertThat(node.bind()).isEqualTo(new InetSocketAddress("127.0.0.1", 7420));
    assertThat(node.host()).isEqualTo("127.0.0.1");
    assertThat(node.zooKeeperPath()).isEqualTo("/ebla");
    assertThat(node.sessionTimeout()).hasSeconds(10);
    assertThat(config.tabletServerPort()).isEqualTo(7421);
    assertThat(config.servingLimits())
        .isEqualTo(
            new ServingLimits(
                quarter,
                quarter,
                128 << 20,
                64 << 20,
                16,
                5,
                50,
                new MajorSchedule(Duration.ofDays(7), Duration.ofMinutes(10)),
                Duration.ofSeconds(20),
                Duration.ofSeconds(2)));
    assertThat(config.masterLimits())
        .isEqualTo(
            new MasterLimits(
                Duration.ofDays(1),
                Duration.ofDays(3),
                Duration.ofMinutes(5),
                200 << 20,
                Duration.ofMinutes(1),
                Duration.ofSeconds(30)));
  }

  @Test
  void aFileFromAWindowsEditorReadsTheSame() throws IOException {
    ServerConfig config =
        read(
            "\uFEFFroot = file:///var/my ebla \r\n\r\n# note\r\nzookeeper = a:1, b:2\r\n"
                + "flush.size = 2 MB \r\njob.lease=12H\r\nhadoop.dfs.replication=2\r\n");
    Node.Settings node = config.node(0);
    assertThat(node.root().getPath()).isEqualTo("/var/my ebla");
    assertThat(node.zooKeeper()).isEqualTo("a:1,b:2");
    assertThat(node.hadoop().get("dfs.replication")).isEqualTo("2");
    assertThat(config.servingLimits().flushBytes()).isEqualTo(2 << 20);
    assertThat(config.masterLimits().lease()).hasHours(12);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          flush.sise=1m          | unknown setting 'flush.sise'
          flush.size=lots        | setting 'flush.size' is 'lots', but must be a size
          flush.size=0           | setting 'flush.size' is '0'
          job.lease=5            | setting 'job.lease' is '5', but must be a time
          master.port=70000      | setting 'master.port' is '70000'
          zookeeper.path=ebla    | setting 'zookeeper.path'
          bind=0.0.0.0           | setting 'host'
          memory.size=900g       | setting 'memory.size' is '900g', but must be from 1m to 3/4
          memtables.size=900g    | 3/4 of the heap
          hadoop-config=/nowhere | setting 'hadoop-config'
          zookeeper=zk2:2181     | setting 'zookeeper' is given twice
          """)
  void aBadSettingIsNamed(String line, String message) {
    assertThatThrownBy(() -> read(REQUIRED + line))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("ebla.properties")
        .hasMessageContaining(message);
  }

  @Test
  void theRootIsRequiredAndNeedsAScheme() {
    assertThatThrownBy(() -> read("zookeeper=zk:1")).hasMessageContaining("'root' is required");
    assertThatThrownBy(() -> read("zookeeper=zk:1\nRoot=file:///a"))
        .hasMessageContaining("unknown setting 'Root'");
    assertThatThrownBy(() -> read("zookeeper=zk:1\nroot=/ebla")).hasMessageContaining("a scheme");
  }

  private ServerConfig read(String text) throws IOException {
    return ServerConfig.load(Files.writeString(dir.resolve("ebla.properties"), text));
  }
}
