package dev.ebla.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ebla start} as a process, and the commands that come to its directory. */
class StartProcessTest {
  @TempDir Path folder;

  @Test
  void commandsJoinItAndFindItsRowsAfterItHasStopped() throws Exception {
    try (EblaProcess start = new EblaProcess(folder, "start", "--servers", "2")) {
      String address = start.awaitReady();
      try (EblaClient client = EblaClient.connect(address)) {
        client.admin().createTable("t", TableSchema.builder().family("f").build(), List.of());
        client.table("t").mutateAll(IntStream.range(0, 5_000).mapToObj(this::row).toList());
      }

      try (EblaProcess second = new EblaProcess(folder, "start")) {
        assertThat(second.awaitExit()).isEqualTo(1);
        assertThat(second.errors()).hasLineCount(1).contains("already running", address);
      }
      try (EblaProcess scan = new EblaProcess(folder, "scan", "t", "--format", "csv")) {
        assertThat(scan.readLine()).startsWith("row,");
        start.terminate();
        for (int i = 0; i < 4_000; i++) {
          assertThat(scan.readLine()).startsWith("%05d,".formatted(i));
        }
        scan.stopReading();
        assertThat(scan.awaitExit()).isEqualTo(141);
        assertThat(scan.errors()).isEmpty();
      }
      assertThat(start.awaitExit()).isEqualTo(143);
    }

    try (EblaProcess count = new EblaProcess(folder, "count", "t")) {
      assertThat(count.readLine()).isEqualTo("5000");
      assertThat(count.awaitExit()).isZero();
    }
  }

  /** Large enough that the scan takes several pages, and more than a pipe holds. */
  private RowMutation row(int number) {
    return RowMutation.builder("%05d".formatted(number)).set("f", "q", "v".repeat(2_000)).build();
  }
}
