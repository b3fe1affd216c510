package dev.ebla.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.engines.jobs.VisitsJob;
import dev.ebla.testkit.EblaExtension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Stock Spark with two executor JVMs, over tablet servers on HDFS. */
@Tag("slow")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class SparkSubmitTest {
  @RegisterExtension static EblaExtension ebla = EblaExtension.onHdfs(2);

  @Test
  void aJobWithItsOwnGuavaAndProtobufSurvivesAnExecutorsDeath(@TempDir Path home) throws Exception {
    Files.createFile(home.resolve("RELEASE"));
    Files.createSymbolicLink(home.resolve("jars"), Jars.STOCK_SPARK);
    Map<String, Object> settings = new HashMap<>(ebla.sparkSettings());
    settings.put("spark.master", "local-cluster[2,1,1024]");
    settings.put("spark.master.rest.enabled", "false");
    settings.put("spark.executor.extraJavaOptions", Program.QUICK_JVM);
    settings.put("spark.driver.userClassPathFirst", "true");
    settings.put("spark.executor.userClassPathFirst", "true");
    List<String> command =
        Program.java(Jars.STOCK_SPARK + "/*", JavaModuleOptions.defaultModuleOptionArray());
    command.add("org.apache.spark.deploy.SparkSubmit");
    settings.forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
    String jars =
        Stream.concat(Jars.OWN_LIBRARIES.stream(), Stream.of(Jars.SPARK))
            .map(Path::toString)
            .collect(Collectors.joining(","));
    Path died = home.resolve("died");
    command.addAll(List.of("--jars", jars, "--class", VisitsJob.class.getName()));
    command.addAll(List.of(Jars.job(home, List.of()).toString(), died.toString()));
    Map<String, String> environment =
        Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13");

    try (Program job = new Program("spark-submit", home, environment, command)) {
      assertThat(job.output()).containsExactly("[[20000,90000]]", "[[9], [17], [29]]");
    }

    assertThat(died).exists();
    assertThat(ebla.client().table("visits").count()).isEqualTo(20_000);
  }
}
