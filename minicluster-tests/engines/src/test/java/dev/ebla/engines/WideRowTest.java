package dev.ebla.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.engines.jobs.WideRowJob;
import dev.ebla.model.RowMutation;
import dev.ebla.testkit.EblaExtension;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class WideRowTest {
  @RegisterExtension static EblaExtension ebla = EblaExtension.embedded();

  @Test
  void jobsWriteAndReadARowOf400MegabytesInAHeapOf256(@TempDir Path folder) throws Exception {
    Words.createTarget(ebla.client(), "seed");
    Words.createTarget(ebla.client(), "wide");
    ebla.client().table("seed").mutate(RowMutation.builder("r").set("f", "q", "v").build());
    Path conf = Words.write(ebla.hadoopConfiguration(), folder.resolve("job.xml"));
    List<String> command = Program.java(System.getProperty("java.class.path"), "-Xmx256m");
    command.addAll(List.of(WideRowJob.class.getName(), "-conf", conf.toString(), ebla.address()));

    try (Program jobs = new Program("wide-row", folder, Map.of(), command)) {
      assertThat(jobs.output()).last().isEqualTo("2000000");
    }
  }
}
