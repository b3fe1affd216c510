package dev.ebla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterCommandsTest {
  private static EmbeddedCluster cluster;
  private static Shell shell;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(folder.resolve("cluster"), EmbeddedOptions.DEFAULTS.withServers(2));
    shell = new Shell(folder, cluster.address());
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.kill();
  }

  @Test
  void drainsAServerButNotTheLast() {
    String first = cluster.serverAddress(0);
    String second = cluster.serverAddress(1);
    ok("create spread --family f --split m");
    ok("set spread a f:q=1");
    ok("set spread z f:q=2");
    assertThat(ok("tablets spread")).contains(first, second);

    ok("drain " + first);

    assertThat(ok("tablets spread")).doesNotContain(first);
    assertThat(ok("count spread")).isEqualTo("2\n");
    assertThat(ok("servers --format csv")).contains(first + ",drained,0,", second + ",serving,");
    assertThat(shell.fails("drain", second)).contains("no other tablet server");
    assertThat(shell.fails("drain", "worker7:7421")).contains("no tablet server is running at");
  }

  @Test
  void mergesAndCompactsAndShowsBothInTheEventLog() {
    ok("create pieces --family f --split g --split p");
    ok("set pieces a f:q=1");
    ok("set pieces z f:q=2");

    ok("merge pieces");
    ok("compact pieces");

    assertThat(ok("tablets pieces --format csv")).hasLineCount(2);
    assertThat(ok("count pieces")).isEqualTo("2\n");
    assertThat(ok("tablets pieces --events --format csv"))
        .containsSubsequence(",merged,with 2 in front", ",compacted,major compaction finished");
  }

  private static String ok(String command) {
    return shell.ok(command.split(" "));
  }
}
