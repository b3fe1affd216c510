package dev.ebla.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.cli.Ebla;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assertions;

/** The command as a process of its own. It logs to target/process-logs. */
final class EblaProcess implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 120;

  private final Process process;
  private final BufferedReader out;
  private final Path errors;

  EblaProcess(Path folder, String... arguments) throws IOException {
    this(folder, List.of(), arguments);
  }

  EblaProcess(Path folder, List<String> jvmOptions, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(
        List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
    command.add("-Debla.log.dir=" + Path.of("target/process-logs").toAbsolutePath());
    command.addAll(jvmOptions);
    command.add(Ebla.class.getName());
    command.addAll(List.of(arguments));
    errors = Files.createTempFile(folder, "errors", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(errors.toFile());
    builder.environment().remove("EBLA_CLUSTER");
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    process = builder.start();
    out = process.inputReader(UTF_8);
  }

  String readLine() throws Exception {
    return CompletableFuture.supplyAsync(() -> Assertions.assertDoesNotThrow(out::readLine))
        .get(PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  /** The address that a server prints once it serves. */
  String awaitReady() throws Exception {
    String line = readLine();
    assertThat(line).as(errors()).startsWith("ready ebla://");
    return line.substring("ready ".length());
  }

  /** As {@code | head} does. */
  void stopReading() throws IOException {
    out.close();
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.toHandle().destroy();
  }

  void signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.waitFor()).isZero();
  }

  int awaitExit() throws InterruptedException {
    assertThat(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)).as("exited").isTrue();
    return process.exitValue();
  }

  String errors() throws IOException {
    return Files.readString(errors);
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
