package dev.ebla.benchmarks.runner;

import dev.ebla.benchmarks.trial.Timer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/** The JVMs of a run. Each has a name, and under that name a working folder and a log. */
final class Jvms {
  private static final int START_SECONDS = 300;

  private final Path home;
  private final Path work;

  /** Guarded by this. A child stays listed even if its parent dies, so that it is still ended. */
  private final List<ProcessHandle> started = new ArrayList<>();

  private boolean stopping;

  /** A running server, with the processes that it started. */
  record Server(String address, List<ProcessHandle> processes) implements AutoCloseable {
    static final Server NONE = new Server("", List.of());

    @Override
    public void close() {
      kill(processes);
    }
  }

  Jvms(Path home, Path work) {
    this.home = home;
    this.work = work;
  }

  /** Returns once the program has written its address to the file "ready" in its folder. */
  Server startServer(String name, Program program, List<String> options, String... args)
      throws IOException, InterruptedException {
    Process process = launch(name, program, options, args);
    File ready = work.resolve(name).resolve("ready").toFile();
    Timer timer = Timer.start();
    while (ready.length() == 0) {
      if (process.waitFor(100, TimeUnit.MILLISECONDS) || timer.seconds() > START_SECONDS) {
        throw new IOException(name + " did not start; see " + log(name));
      }
    }
    List<ProcessHandle> processes = family(process.toHandle()).toList();
    synchronized (this) {
      started.addAll(processes);
    }
    return new Server(Files.readString(ready.toPath()), processes);
  }

  void runToEnd(String name, Program program, List<String> options, String... args)
      throws IOException, InterruptedException {
    if (launch(name, program, options, args).waitFor() != 0) {
      throw new IOException(name + " failed; see " + log(name));
    }
  }

  /** Ends every process of the run, and lets no more start. */
  synchronized void stopAll() {
    stopping = true;
    kill(started);
  }

  private synchronized Process launch(
      String name, Program program, List<String> options, String... args) throws IOException {
    if (stopping) {
      throw new IOException("the run was stopped");
    }
    Path folder = Files.createDirectory(work.resolve(name));
    Path target = home.resolve(program.module()).resolve("target");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    // HBase falls back to slower code without these two.
    command.add("--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");
    command.add("-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true");
    command.add("-Djava.net.preferIPv4Stack=true");
    command.add("-Djava.io.tmpdir=" + folder);
    command.addAll(options);
    command.add("-cp");
    command.add(
        String.join(
            File.pathSeparator,
            home.resolve("conf").toString(),
            target.resolve("classes").toString(),
            Files.readString(target.resolve("classpath"))));
    command.add("dev.ebla.benchmarks." + program.mainClass());
    command.addAll(List.of(args));

    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    Process process = builder.redirectErrorStream(true).redirectOutput(log(name).toFile()).start();
    started.add(process.toHandle());
    return process;
  }

  private Path log(String name) {
    return work.resolve(name + ".log");
  }

  private static Stream<ProcessHandle> family(ProcessHandle parent) {
    return Stream.concat(Stream.of(parent), parent.descendants());
  }

  /** Their data is thrown away, so nothing needs a clean shutdown. */
  private static void kill(List<ProcessHandle> parents) {
    List<ProcessHandle> all =
        parents.stream().filter(ProcessHandle::isAlive).flatMap(Jvms::family).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    // An orphan counts as alive until it is reaped, which in a container may be never.
    all.stream()
        .map(process -> process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS))
        .toList()
        .forEach(exit -> exit.join());
  }
}
