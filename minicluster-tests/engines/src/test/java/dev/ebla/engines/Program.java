package dev.ebla.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A process, and those that it starts. Its errors go to target/process-logs. */
final class Program implements AutoCloseable {
  /** The programs are short, and many run at once. */
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  static final String HADOOP_LOGS =
      "-Dlog4j.configuration=" + Path.of("src/test/config/log4j.properties").toUri();

  private final Process process;
  private final BufferedReader out;
  private final Path log;

  Program(String name, Path folder, Map<String, String> environment, List<String> command)
      throws IOException {
    log = Files.createDirectories(Path.of("target/process-logs")).resolve(name + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(key -> key.matches("(HADOOP|YARN)_.*|SPARK_(HOME|CONF_DIR)"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(environment);
    process = builder.start();
    out = process.inputReader(UTF_8);
  }

  /** The start of a command, which may be added to. */
  static List<String> java(String classPath, String... more) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(QUICK_JVM.split(" ")));
    command.addAll(List.of("-Xmx1g", "-cp", classPath));
    command.addAll(List.of(more));
    return command;
  }

  void awaitLine(String wanted) throws Exception {
    // A read from a pipe cannot be interrupted, so the test's time limit needs another thread.
    assertThat(CompletableFuture.supplyAsync(() -> out.lines().anyMatch(wanted::equals)).get())
        .as("printed '%s'; see %s", wanted, log.toAbsolutePath())
        .isTrue();
  }

  /** Waits for a successful end, and returns what was printed. */
  List<String> output() throws Exception {
    List<String> lines = CompletableFuture.supplyAsync(() -> out.lines().toList()).get();
    assertThat(process.waitFor())
        .as("exit code after %s; see %s", lines, log.toAbsolutePath())
        .isZero();
    return lines;
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
