package dev.ebla.cli.clicks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.cli.Shell;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClicksCommandsTest {
  private static final String TOTALS = "Total: 3 hits, 1,230 bytes and 2 sessions over 2 days.\n";

  @TempDir Path folder;

  @BeforeEach
  void writeLog() throws IOException {
    Files.writeString(
        folder.resolve("access.log"),
        """
        192.0.2.1 - - [02/Mar/2024:01:50:00 +0200] "GET / HTTP/1.1" 200 1000 "-" "curl"
        not a record
        192.0.2.1 - - [02/Mar/2024:02:10:00 +0200] "GET /a HTTP/1.1" 200 200 "-" "curl"
        192.0.2.2 - - [02/Mar/2024:09:00:00 +0200] "GET /b HTTP/1.1" 404 30 "-" "curl"
        """);
  }

  @Test
  void theDemoPrintsItsOwnClicksAndLeavesIngestedOnesAlone() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(folder.resolve("cluster"))) {
      Shell shell = new Shell(folder, cluster.address());
      assertThat(shell.ok("demo")).contains("www.example.com", "10,000 sessions", "ebla-demo.html");
      assertThat(folder.resolve("ebla-demo.html")).content().contains("www.example.com");

      Shell.Result demo = shell.run("demo", "access.log", "--format", "csv");
      assertThat(demo.out().lines())
          .containsExactly(
              "site,day,sessions,visitors,hits,bytes",
              "default,2024-03-01,1,1,1,1000",
              "default,2024-03-02,1,2,2,230");
      assertThat(demo.err()).contains("access.log:2: unreadable line", "100%", TOTALS);

      assertThat(shell.ok("clicks", "ingest", "access.log"))
          .contains("Ingested 0 hits", "3 hits ingested before", "1 unreadable line");
      assertThat(shell.fails("demo")).contains("holds ingested clicks", "--cluster");
      assertThat(shell.ok("clicks", "summarize", "--engine", "spark")).isEqualTo(TOTALS);
    }
  }

  @Test
  void theSummaryHasAsManySessionsAsWereLastGenerated() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(folder.resolve("cluster"))) {
      Shell shell = new Shell(folder, cluster.address());
      assertThat(shell.fails("clicks", "summarize")).contains("ebla clicks ingest");
      shell.ok("clicks", "generate", "--sessions", "500");
      shell.ok("clicks", "generate", "--sessions", "321", "--seed", "2");
      assertThat(shell.fails("clicks", "report", "--out", "r.html")).contains("clicks summarize");
      assertThat(shell.ok("clicks", "summarize", "--full")).contains(" 321 sessions");

      shell.ok("clicks", "generate", "--sessions", "79", "--add-day", "2026-02-01");
      assertThat(shell.ok("clicks", "summarize")).contains(" 400 sessions");
      shell.ok("clicks", "report", "--out", "r.html");
      assertThat(folder.resolve("r.html")).content().contains("shop.example.net", "2026-02-01");
    }
  }

  @Test
  void aMissingLogFailsBeforeAnyClusterIsCreated() {
    assertThat(new Shell(folder, null).fails("demo", "access.log", "absent.log"))
        .contains("absent.log: no such file");
    assertThat(folder.resolve("ebla-data")).doesNotExist();
  }
}
