package dev.ebla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryTest {
  @TempDir Path folder;

  @Test
  void rowsOutliveTheCommandThatRanTheirCluster() {
    Shell shell = new Shell(folder, "new/cluster");
    shell.ok("create", "t", "--family", "f");
    shell.ok("set", "t", "r", "f:q=v");

    assertThat(shell.ok("count", "t")).isEqualTo("1\n");
    assertThat(shell.ok("tables", "--cluster", "other", "--format", "json")).isEmpty();
  }

  @Test
  void aFileIsNotACluster() throws IOException {
    Files.createFile(folder.resolve("file"));

    assertThat(new Shell(folder, "file").fails("tables")).contains("is a file");
  }

  @Test
  void startRefusesAPortInUseAndAnAddress() throws IOException {
    try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(own.getLocalPort());

      assertThat(new Shell(folder, null).fails("start", "--port", port)).contains(port, "in use");
      assertThat(new Shell(folder, "ebla://127.0.0.1:" + port).fails("start"))
          .contains("in a directory");
    }
  }

  @Test
  void aServerRefusesBadSettings() throws IOException {
    Shell shell = new Shell(folder, null);
    Files.writeString(folder.resolve("typo.properties"), "rot = file:///data");

    assertThat(shell.fails("master", "--config", "absent")).contains("absent does not exist");
    assertThat(shell.fails("tablet-server", "--config", "typo.properties")).contains("'rot'");
  }
}
