package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A row of 400 MB through a cluster and its client, which share a heap of 256 MB. */
@Tag("slow")
class WideRowTest {
  private static final int CELLS = 2_000_000;
  private static final int CELLS_IN_A_WRITE = 5_000;

  @Test
  void aRowLargerThanTheHeapIsWrittenAndScanned(@TempDir Path dir) throws Exception {
    Path output = dir.resolve("output");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                WideRowTest.class.getName(),
                dir.resolve("cluster").toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  public static void main(String[] args) throws IOException {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(Path.of(args[0]));
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("t", SCHEMA, List.of());
      Table table = client.table("t");
      for (int from = 0; from < CELLS; from += CELLS_IN_A_WRITE) {
        RowMutation.Builder row = RowMutation.builder("wide");
        IntStream.range(from, from + CELLS_IN_A_WRITE)
            .forEach(i -> row.set("f", Bytes.ofLong(i), value(i)));
        table.mutate(row.build());
      }
      int seen = 0;
      for (Row piece : table.scan(RowSet.ALL, Selection.NEWEST).inPieces()) {
        for (Cell cell : piece.cells()) {
          assertThat(cell.value().equals(value(seen++))).isTrue();
        }
      }
      assertThat(seen).isEqualTo(CELLS);
    }
  }

  private static Bytes value(int cell) {
    byte[] value = new byte[200];
    new SplittableRandom(cell).nextBytes(value);
    return Bytes.wrap(value);
  }
}
