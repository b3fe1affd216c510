package dev.ebla.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.Selection;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.testkit.EblaExtension;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The property {@code pyspark} names a Python environment that has PySpark and its Java. */
@EnabledIfSystemProperty(named = "pyspark", matches = ".+")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class PySparkTest {
  @RegisterExtension static EblaExtension ebla = EblaExtension.embedded();

  @Test
  void readsAndWritesWithOnlyOurJar(@TempDir Path folder) throws Exception {
    Path bin = Path.of(System.getProperty("pyspark"), "bin");
    List<String> command = new ArrayList<>(List.of(bin.resolve("spark-submit").toString()));
    ebla.sparkSettings()
        .forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
    command.addAll(List.of("--jars", Jars.SPARK.toString()));
    command.add(Path.of("src/test/python/visits.py").toAbsolutePath().toString());
    Map<String, String> environment =
        Map.of(
            "PATH",
            bin + File.pathSeparator + System.getenv("PATH"),
            "PYTHONUTF8",
            "1",
            "JAVA_HOME",
            bin.resolveSibling("lib/jvm").toString());

    try (Program job = new Program("pyspark", folder, environment, command)) {
      assertThat(job.output()).last().isEqualTo("checked");
    }

    TypedSchema typed = ebla.client().admin().describeTable("visits").schema().requireTyped();
    assertThat(
            ebla.client().table("visits").scan(typed.rowsWith(List.of("żółw")), Selection.NEWEST))
        .extracting(row -> typed.values(row).get("hits"))
        .containsExactly(7L);
  }
}
