package dev.ebla.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.testkit.EblaExtension;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RuntimeJarsTest {
  @RegisterExtension static EblaExtension ebla = EblaExtension.embedded();

  @Test
  void everyClassHasANameOfEblasOwn() throws IOException {
    assertThat(foreignClasses(Jars.SPARK)).isEmpty();
    // Native code is bound to these two codecs' names.
    assertThat(foreignClasses(Jars.MAPREDUCE))
        .allMatch(
            name -> name.startsWith("com/github/luben/zstd/") || name.startsWith("net/jpountz/"));
  }

  @Test
  void aJobWithItsOwnGuavaAndProtobufNeedsOnlyHadoopAndOneJar(@TempDir Path folder)
      throws Exception {
    Words.createSource(ebla.client());
    Words.createTarget(ebla.client(), "shuffled");
    String hadoop =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(jar ->
                jar.matches(
                    ".*(hadoop-client-(api|runtime)|slf4j-api|commons-logging|jcl-over-slf4j)-.*"))
            .collect(Collectors.joining(File.pathSeparator));
    Path conf = Words.write(ebla.hadoopConfiguration(), folder.resolve("job.xml"));

    assertThat(Words.invert(folder, hadoop, conf, ebla.address(), "shuffled"))
        .containsEntry("ROWS_READ", "500");

    assertThat(Words.cells(ebla.client(), "shuffled")).isEqualTo(Words.inverted());
  }

  private static List<String> foreignClasses(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      assertThat(jar.getEntry("dev/ebla/shaded/io/grpc/Channel.class")).isNotNull();
      return jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class") && !name.startsWith("dev/ebla/"))
          .toList();
    }
  }
}
