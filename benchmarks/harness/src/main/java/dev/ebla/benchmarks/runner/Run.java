package dev.ebla.benchmarks.runner;

import dev.ebla.benchmarks.input.Input;
import dev.ebla.benchmarks.input.InputFiles;
import dev.ebla.benchmarks.runner.Jvms.Server;
import dev.ebla.benchmarks.serving.ServingBenchmark;
import dev.ebla.benchmarks.trial.Contender;
import dev.ebla.benchmarks.trial.Effort;
import dev.ebla.benchmarks.trial.Timer;
import dev.ebla.benchmarks.trial.Trial;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Runs workloads on one HDFS. Only one store is up at a time, and each trial has a new JVM. */
final class Run {
  private static final List<String> SERVER_OPTIONS = List.of("-Xms4g", "-Xmx4g", "-XX:+UseG1GC");
  private static final List<String> CLIENT_OPTIONS =
      List.of("-Xms4g", "-Xmx4g", "-XX:+UseParallelGC");

  private final Path home;
  private final Jvms jvms;
  private final Effort effort;
  private final Path results;
  private final Timer timer = Timer.start();

  Run(Path home, Jvms jvms, Effort effort, Path results) {
    this.home = home;
    this.jvms = jvms;
    this.effort = effort;
    this.results = results;
  }

  void measure(Collection<Workload> workloads, Collection<Contender> contenders)
      throws IOException, InterruptedException {
    try (Server hdfs = jvms.startServer(announce("hdfs"), Program.HDFS, List.of("-Xmx1g"))) {
      for (Input input : workloads.stream().flatMap(w -> w.inputs().stream()).distinct().toList()) {
        upload(input, hdfs.address());
      }
      for (Workload workload : workloads) {
        for (Contender contender : workload.among(contenders)) {
          if (!workload.tasks(contender).isEmpty()) {
            runTrials(workload, contender, hdfs.address());
          }
        }
      }
    }
    announce("done");
  }

  private void upload(Input input, String hdfs) throws IOException, InterruptedException {
    int rows = input.rows(effort);
    Path folder = InputCache.folder(home, input, rows);
    if (!Files.exists(folder.resolve(InputFiles.ANSWERS))) {
      String[] args = {input.name(), Integer.toString(rows), folder.toString()};
      jvms.runToEnd(announce("generate-" + input.name()), Program.GENERATOR, CLIENT_OPTIONS, args);
    }
    try (FileSystem fs = FileSystem.newInstance(URI.create(hdfs), new Configuration())) {
      fs.copyFromLocalFile(
          new org.apache.hadoop.fs.Path(folder.toUri()),
          new org.apache.hadoop.fs.Path(InputFiles.folder(input)));
    }
  }

  private void runTrials(Workload workload, Contender contender, String hdfs)
      throws IOException, InterruptedException {
    String root = hdfs + "/" + name(contender, workload);
    try (Server server = startServer(workload, contender, root)) {
      for (Trial.Task task : workload.tasks(contender)) {
        Trial trial = new Trial(task, contender, effort, hdfs, root, server.address(), results);
        String name = announce(name(contender, task));
        jvms.runToEnd(
            name,
            Program.clientOf(contender),
            options(CLIENT_OPTIONS, "BENCH_CLIENT_OPTS", name),
            trial.toArgument());
      }
    }
  }

  private Server startServer(Workload workload, Contender contender, String root)
      throws IOException, InterruptedException {
    Optional<Program> program = Program.serverOf(contender);
    if (program.isEmpty()) {
      return Server.NONE;
    }
    long cacheBytes = workload == Workload.SERVING ? ServingBenchmark.cacheBytes(effort) : 0;
    String name = announce(name(contender, workload) + "-server");
    return jvms.startServer(
        name,
        program.get(),
        options(SERVER_OPTIONS, "BENCH_SERVER_OPTS", name),
        root,
        Long.toString(cacheBytes));
  }

  private static List<String> options(List<String> usual, String variable, String name) {
    List<String> options = new ArrayList<>(usual);
    Pattern.compile("\\s+")
        .splitAsStream(System.getenv().getOrDefault(variable, ""))
        .filter(option -> !option.isEmpty())
        .forEach(option -> options.add(option.replace("{name}", name)));
    return options;
  }

  private static String name(Contender contender, Enum<?> work) {
    return (contender + "-" + work).toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private String announce(String step) {
    System.err.printf(Locale.ROOT, "%4.0f s  %s%n", timer.seconds(), step);
    return step;
  }
}
