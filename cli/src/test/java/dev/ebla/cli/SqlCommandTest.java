package dev.ebla.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  @TempDir static Path folder;

  private static EmbeddedCluster cluster;
  private static Shell shell;

  @BeforeAll
  static void start() throws IOException {
    cluster = EmbeddedCluster.start(folder.resolve("cluster"));
    shell = new Shell(folder, cluster.address());
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  @Test
  void runsEveryStatementAndPrintsTheLastAsJson() {
    String script =
        """
        CREATE TABLE visits (site STRING, t TIMESTAMP, hits BIGINT) TBLPROPERTIES ('key'='site,t');
        INSERT INTO visits VALUES ('a;b', TIMESTAMP '2025-01-31 12:00:00', NULL); -- it's one; row
        SELECT 'not printed';
        SELECT *, date(t) AS day, x'00ff' AS b, array(named_struct('m', map(1, 1.50))) AS nested
        FROM visits;
        -- The end.
        """;

    assertThat(shell.ok("sql", script, "--format", "json"))
        .isEqualTo(
            """
            {"site":"a;b","t":"2025-01-31T12:00:00Z","hits":null,"day":"2025-01-31",\
            "b":"\\\\x00\\\\xFF","nested":[{"m":{"1":1.50}}]}
            """);
    assertThat(shell.ok("scan", "visits")).contains("a;b,2025-01-31T12:00:00Z");
  }

  @Test
  void aTablePrintsEveryResultOfStandardInput() {
    assertThat(shell.pipe("SELECT 1 AS a; SELECT 'é' AS b", "sql").out())
        .isEqualTo("a\n-\n1\n\nb\n-\né\n");
  }

  @Test
  void readsAFileAsEditorsSaveIt() throws IOException {
    String script = "-- é\r\n\r\nSELECT 'é\r\n' AS a;\r\n";
    Files.writeString(folder.resolve("marked.sql"), "\uFEFF" + script, UTF_8);
    Files.writeString(folder.resolve("wide.sql"), script, UTF_16);
    Files.writeString(folder.resolve("latin.sql"), script, ISO_8859_1);

    assertThat(shell.ok("sql", "--file=marked.sql", "--format=json"))
        .isEqualTo("{\"a\":\"é\\n\"}\n")
        .isEqualTo(shell.ok("sql", "--file=wide.sql", "--format=json"));
    assertThat(shell.fails("sql", "--file=latin.sql")).contains("latin.sql is not UTF-8");
    assertThat(shell.fails("sql", "--file=cluster")).contains("cannot read cluster");
  }

  @Test
  void aSyntaxErrorRunsNothing() {
    assertThat(shell.fails("sql", "CREATE TABLE early (k INT) TBLPROPERTIES ('key'='k'); SELEC 1"))
        .contains("statement 2", "SELEC");
    assertThat(shell.ok("tables")).doesNotContain("early");
  }

  @Test
  void failuresTakeOneLine() {
    assertThat(shell.fails("sql", "SELECT * FROM absent")).contains("absent", "cannot be found");
    assertThat(shell.fails("sql", "SELECT 1 / id FROM range(1); SELECT 1", "--format=csv"))
        .contains("statement 1", "Division by zero");
    assertThat(
            shell.fails(
                "sql",
                "CREATE TABLE twice (k STRING, v INT) TBLPROPERTIES ('key'='k');"
                    + "INSERT INTO twice VALUES ('same', 1), ('same', 2)"))
        .contains("same")
        .doesNotContain("Exception");
  }
}
