package dev.ebla.batch;

import static dev.ebla.batch.TextTables.CONF;
import static dev.ebla.batch.TextTables.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.batch.read.CellReader;
import dev.ebla.batch.read.Served;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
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
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A row of 400 MB, with the job and the whole cluster in one process of 256 MB. */
@Tag("slow")
class WideRowTest {
  private static final int CELLS = 2_000_000;

  @Test
  void twoMillionCellsAreLoadedCompactedAndReadOnBothPaths(@TempDir Path folder) throws Exception {
    Path output = folder.resolve("output");
    Process job =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                WideRowTest.class.getName(),
                folder.resolve("cluster").toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(job.waitFor(15, TimeUnit.MINUTES)).isTrue();
      assertThat(job.exitValue()).as(Files.readString(output)).isZero();
      assertThat(Files.readString(output))
          .contains("files: " + CELLS, "served: " + CELLS, "compacted: " + CELLS);
    } finally {
      job.destroyForcibly();
    }
  }

  public static void main(String[] arguments) throws IOException {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(Path.of(arguments[0]));
        EblaClient client = EblaClient.connect(cluster.address())) {
      client.admin().createTable("wide", SCHEMA, List.of());
      try (BulkLoad load = BulkLoad.begin(client, "wide", CONF, LoadOptions.upsert())) {
        for (long i = 0; i < CELLS; i++) {
          long scattered = i * 7919 % CELLS;
          load.add(
              RowMutation.builder("row")
                  .set("f", Bytes.ofLong(scattered), valueOf(scattered))
                  .build());
        }
        load.commit();
      }
      Configuration served = new Configuration();
      served.setBoolean(Served.SETTING, true);
      System.out.println("files: " + cellsInOrder(client, CONF));
      System.out.println("served: " + cellsInOrder(client, served));
      client.admin().compact("wide");
      System.out.println("compacted: " + cellsInOrder(client, CONF));
    }
  }

  private static long cellsInOrder(EblaClient client, Configuration conf) throws IOException {
    long count = 0;
    for (Split split :
        Snapshot.open(client, "wide", RowSet.ALL, conf).splits(RowSet.ALL, 4, 32 << 20)) {
      try (CellReader reader = CellReader.open(split, conf, Selection.ALL_VERSIONS)) {
        while (reader.nextRow()) {
          for (Cell cell = reader.nextCell(); cell != null; cell = reader.nextCell()) {
            assertThat(cell.qualifier().toLong() == count && cell.value().equals(valueOf(count)))
                .isTrue();
            count++;
          }
        }
      }
    }
    return count;
  }

  private static Bytes valueOf(long cell) {
    byte[] value = new byte[200];
    new SplittableRandom(cell).nextBytes(value);
    return Bytes.wrap(value);
  }
}
