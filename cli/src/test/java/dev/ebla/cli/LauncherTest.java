package dev.ebla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/ebla in a small checkout, whose Maven hands it the classes of this test run. */
class LauncherTest {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo 'what Maven prints'
      echo ran >>target/runs
      sleep 0.3
      if grep -q broken cli/src/main/Source.java; then echo '[ERROR] Source.java'; exit 1; fi
      """;

  /** Java cannot archive classes from folders, and would take seconds to find that out. */
  private static final String JAVA =
      """
      #!/bin/sh
      case "$*" in *AOTCacheOutput*) exit 1 ;; esac
      exec '%s/bin/java' "$@"
      """
          .formatted(System.getProperty("java.home"));

  @TempDir Path folder;
  private Path checkout;
  private Path source;
  private Path work;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("a checkout");
    source = write(checkout.resolve("cli/src/main/Source.java"), "first");
    write(checkout.resolve("cli/target/classpath.txt"), System.getProperty("java.class.path"));
    Path jar = checkout.resolve("cli/target/ebla-cli.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    Files.createDirectory(checkout.resolve("bin"));
    Files.copy(Path.of("../bin/ebla"), checkout.resolve("bin/ebla"), COPY_ATTRIBUTES);
    write(folder.resolve("path/mvn"), MAVEN).toFile().setExecutable(true);
    write(folder.resolve("jdk/bin/java"), JAVA).toFile().setExecutable(true);
    Files.createSymbolicLink(folder.resolve("path/ebla"), Path.of("../a checkout/bin/ebla"));
    work = Files.createDirectory(folder.resolve("work"));
  }

  @Test
  void buildsOnceForTwoCommandsAndAgainAfterAChange() throws Exception {
    for (Process process : List.of(start("ebla --help"), start("ebla --help"))) {
      assertThat(finish(process).out()).startsWith("Usage: ebla");
    }
    assertThat(finish(start("ebla --help")).err()).isEmpty();
    assertThat(builds()).isEqualTo(1);

    Files.writeString(source, "second");
    assertThat(finish(start("ebla --help")).status()).isZero();
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void aFailedBuildSaysWhyAndIsTriedAgain() throws Exception {
    Files.writeString(source, "broken");

    for (int attempt = 1; attempt <= 2; attempt++) {
      Shell.Result result = finish(start("ebla --help"));
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).contains("[ERROR] Source.java", "build.log");
      assertThat(builds()).isEqualTo(attempt);
    }
  }

  @Test
  void aKilledBuildDoesNotBlockTheNext() throws Exception {
    Process dead = start("true");
    dead.waitFor();
    Path lock = Files.createDirectories(checkout.resolve("target/command")).resolve("lock");
    Files.createSymbolicLink(lock, Path.of(Long.toString(dead.pid())));

    assertThat(finish(start("ebla --help")).out()).startsWith("Usage: ebla");
  }

  @Test
  void textSurvivesTheCLocaleAndLogsGoToAFile() throws Exception {
    Shell.Result result = finish(start("LC_ALL=C ebla sql --file $'Z\\xc3\\xbcrich'"));

    assertThat(result.err()).endsWith("Zürich does not exist; check the path\n");
    assertThat(checkout.resolve("logs")).isDirectoryContaining("glob:**/ebla-*.log");
    assertThat(work).isEmptyDirectory();
  }

  private Process start(String script) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("bash", "-c", script).directory(work.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("EBLA_"));
    builder.environment().merge("PATH", folder + "/path", (usual, own) -> own + ":" + usual);
    builder.environment().put("JAVA_HOME", folder + "/jdk");
    return builder.start();
  }

  private static Shell.Result finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Shell.Result(process.waitFor(), out, err);
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("target/runs")).size();
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
