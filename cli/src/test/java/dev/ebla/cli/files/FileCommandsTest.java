package dev.ebla.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.cli.Shell;
import dev.ebla.client.EblaClient;
import dev.ebla.server.embedded.ClusterDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCommandsTest {
  @TempDir static Path home;
  private static ClusterDirectory cluster;

  @TempDir Path folder;
  private Shell shell;

  @BeforeAll
  static void start() throws IOException {
    cluster = ClusterDirectory.open(home.resolve("cluster"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void writeInput() throws IOException {
    shell = new Shell(folder, cluster.address());
    Files.writeString(folder.resolve("in: 1.csv"), "day;id;price\nmon;007;1,5\ntue;8;NA\n");
  }

  private String[] load(String table, String... more) {
    return Stream.concat(
            Stream.of(
                "load",
                table,
                "in: 1.csv",
                "--key",
                "day,id",
                "--null",
                "NA",
                "--number-format",
                "1234,5"),
            Stream.of(more))
        .toArray(String[]::new);
  }

  @Test
  void aDryRunShowsTheSchemaAndTheClusterAndWritesNothing() {
    assertThat(
            new Shell(folder, "absent")
                .ok(load("t", "--dry-run", "--type", "price=DECIMAL(9,2)", "--rejects", "r")))
        .isEqualTo(
            """
            Cluster: %s
            Table:   t (new)
              day    STRING  (key part 1)
              id     STRING  (key part 2; has numbers, but also '007': see --null and --type)
              price  DECIMAL(9,2)
            """
                .formatted(folder.resolve("absent")));
    assertThat(folder.toFile().list()).containsExactly("in: 1.csv");
  }

  @Test
  void aLoadIsRepeatedListedAndExported() throws IOException {
    Shell.Result first = shell.run(load("sales", "--load-id", "monday"));
    assertThat(first.out()).startsWith("Loaded 2 rows into sales in ");
    assertThat(first.err()).contains("Cluster: " + cluster.address(), "price  DOUBLE");
    assertThat(shell.ok(load("sales", "--load-id", "monday")))
        .contains("'monday' is already committed");
    assertThat(shell.ok("loads", "sales", "--format", "csv")).contains("sales,monday,committed,2");
    assertThat(shell.ok("export", "sales", "out.jsonl", "--prefix", "tue,"))
        .isEqualTo("Exported 1 row to out.jsonl.\n");
    assertThat(folder.resolve("out.jsonl"))
        .hasContent("{\"day\":\"tue\",\"id\":\"8\",\"price\":null}");
    assertThat(shell.fails("export", "sales", "out.xlsx")).contains(".parquet");
    assertThat(shell.fails("load", "sales", "nowhere.csv")).contains("nowhere.csv does not exist");

    try (EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createSnapshot("sales", "before");
    }
    Files.writeString(folder.resolve("mon.csv"), "day,id\nmon,9\n");
    shell.ok("load", "sales", "mon.csv", "--overwrite-prefix", "mon");
    shell.ok("export", "sales", "now.csv");
    shell.ok("export", "sales", "before.csv", "--snapshot", "before");
    assertThat(folder.resolve("now.csv")).hasContent("day,id,price\nmon,9,\ntue,8,");
    assertThat(folder.resolve("before.csv")).hasContent("day,id,price\nmon,007,1.5\ntue,8,");
  }

  @Test
  void anSSTableIsBuiltAndInspectedWithNoCluster() throws IOException {
    Shell offline = new Shell(folder, null);
    assertThat(offline.ok(load("built", "--build", "out"))).startsWith("Built 2 rows into out");
    Path file = folder.resolve("out/sstables").toFile().listFiles()[0].toPath();
    assertThat(offline.ok("sstable", "meta", file.toString()))
        .contains("2 in 1 block", "layout:       columns")
        .containsPattern("price +2 +DOUBLE +1 .* decimals");
    assertThat(offline.ok("sstable", "meta", file.toString(), "--blocks", "--format", "csv"))
        .hasLineCount(2);
    assertThat(offline.ok("sstable", "cat", file.toString(), "--format", "csv"))
        .contains("\"mon,007\",2,price,put,,,1.5", "\"tue,8\",2,price,delete column,,,");
    assertThat(offline.ok("sstable", "verify", file.toString()))
        .endsWith(": ok, 2 rows in 1 block\n");
    shell.ok("load", "built", "out");
    assertThat(
            shell.ok(
                "sstable",
                "cat",
                file.toString(),
                "--table",
                "built",
                "--limit",
                "2",
                "--format",
                "csv"))
        .endsWith("\"mon,007\",d,price,put,,,1.5\n");

    byte[] bytes = Files.readAllBytes(file);
    for (int at = 0; at < bytes.length; at += 7) {
      bytes[at] ^= 1;
      Files.write(file, bytes);
      assertThat(offline.fails("sstable", "verify", file.toString())).contains("cannot be read");
      bytes[at] ^= 1;
    }
  }

  @Test
  void progressTellsTheRateAndTheTimeLeft() {
    assertThat(StageProgress.pace(3_000_000, 0.25, Duration.ofSeconds(30)))
        .isEqualTo("100,000 rows/s, 1:30 left");
  }
}
