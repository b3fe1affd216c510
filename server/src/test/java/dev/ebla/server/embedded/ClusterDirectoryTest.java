package dev.ebla.server.embedded;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.filesIn;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.put;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The directory's lock is between processes, so these tests start real ones. */
class ClusterDirectoryTest {
  @TempDir Path dir;

  /** Opens a directory, prints its address, and closes it when its input ends. */
  public static final class Command {
    public static void main(String[] args) throws IOException {
      try (ClusterDirectory cluster = ClusterDirectory.open(Path.of(args[0]))) {
        System.out.println(cluster.address());
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void theHolderOutlivesItsGuest() throws Exception {
    Process holder = startCommand();
    try {
      String address = holder.inputReader().readLine();
      assertThatThrownBy(() -> EmbeddedCluster.start(dir))
          .hasMessageEndingWith("running, at " + address);
      try (ClusterDirectory guest = ClusterDirectory.open(dir);
          EblaClient client = EblaClient.connect(guest.address())) {
        assertThat(guest.isHolder()).isFalse();
        holder.getOutputStream().close();
        assertThat(holder.waitFor(1, TimeUnit.SECONDS)).isFalse();
        client.admin().createTable("t", SCHEMA, List.of());
      }
      assertThat(holder.waitFor()).isZero();
    } finally {
      holder.destroyForcibly();
    }
  }

  @Test
  void theNextCommandTakesOverFromAKilledHolder() throws Exception {
    Process holder = startCommand();
    try (EblaClient client = EblaClient.connect(holder.inputReader().readLine())) {
      client.admin().createTable("t", SCHEMA, keys("m"));
      putAll(client.table("t"), rows("v", "a", "z"));
    } finally {
      holder.destroyForcibly().waitFor();
    }
    try (ClusterDirectory next = ClusterDirectory.open(dir);
        EblaClient client = EblaClient.connect(next.address())) {
      assertThat(next.isHolder()).isTrue();
      assertThat(contents(client.table("t"))).isEqualTo(rows("v", "a", "z"));
    }
  }

  @Test
  void manyShortRunsLeaveFewFilesAndPrintNothing() throws Exception {
    for (int run = 0; run < 8; run++) {
      try (ClusterDirectory cluster = ClusterDirectory.open(dir);
          EblaClient client = EblaClient.connect(cluster.address())) {
        if (run == 0) {
          client.admin().createTable("t", SCHEMA, List.of());
        }
        client.table("t").mutate(put("a", "run" + run));
      }
    }
    assertThat(filesIn(dir.resolve("data/tables/2"), ".sst")).hasSizeBetween(1, 5);
    assertThat(filesIn(dir.resolve("zookeeper"), "")).hasSizeLessThan(10);

    Process command = startCommand();
    command.getOutputStream().close();
    assertThat(command.inputReader().lines()).singleElement().asString().startsWith("ebla://");
    assertThat(command.waitFor()).isZero();
  }

  @Test
  void handlesInOneProcessShareACluster() throws IOException {
    ClusterDirectory first = ClusterDirectory.open(dir);
    try (ClusterDirectory second = ClusterDirectory.open(dir.resolve("."))) {
      first.close();
      first.close();
      try (EblaClient client = EblaClient.connect(second.address())) {
        assertThat(client.admin().tables()).isEmpty();
      }
    }
    assertThatThrownBy(() -> EblaClient.connect(first.address()))
        .hasMessageContaining("cannot reach");
  }

  @Test
  void aDirectoryWithSomeoneElsesDataIsLeftAsItWas() throws IOException {
    Files.createDirectory(dir.resolve("data"));
    assertThatThrownBy(() -> ClusterDirectory.open(dir))
        .hasMessageContaining("'data' is not Ebla's");
    assertThat(dir.toFile().list()).containsExactly("data");
  }

  @Test
  void aTakenPortIsNamedAndLeavesTheDirectoryFree() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      EmbeddedOptions options = EmbeddedOptions.DEFAULTS.withPort(taken.getLocalPort());
      assertThatThrownBy(() -> EmbeddedCluster.start(dir, options))
          .hasMessageStartingWith("cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
    EmbeddedCluster.start(dir).close();
  }

  @Test
  void aClusterWhoseLogFailsStopsAndSaysWhy() throws IOException {
    EmbeddedCluster cluster =
        EmbeddedCluster.start(dir, EmbeddedOptions.DEFAULTS.withSetting("log.file-size", "1"));
    try (EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("t", SCHEMA, List.of());
      Table table = client.table("t");
      table.mutate(put("a", "v"));
      Files.move(dir.resolve("data/logs"), dir.resolve("unplugged"));
      CompletableFuture<Void> write = table.mutateAsync(put("b", "v"));
      assertThatThrownBy(cluster::awaitTermination)
          .hasMessageContaining("cannot write the commit log");
      assertThat(write.isDone() && !write.isCompletedExceptionally()).isFalse();
    } finally {
      cluster.kill();
    }
  }

  private Process startCommand() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dlog4j2.level=off",
            "-cp",
            System.getProperty("java.class.path"),
            Command.class.getName(),
            dir.toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }
}
