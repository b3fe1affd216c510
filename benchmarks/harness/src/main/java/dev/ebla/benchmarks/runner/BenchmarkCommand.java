package dev.ebla.benchmarks.runner;

import dev.ebla.benchmarks.input.LocalSpark;
import dev.ebla.benchmarks.report.Report;
import dev.ebla.benchmarks.trial.Contender;
import dev.ebla.benchmarks.trial.Effort;
import dev.ebla.benchmarks.trial.Trial;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** What {@code benchmarks/run} runs. */
@Command(
    name = "benchmarks/run",
    description = "Measures Ebla beside HBase, Accumulo and Parquet, and prints Markdown tables.",
    showDefaultValues = true,
    sortOptions = false,
    footer = {
      "",
      "BENCH_CLIENT_OPTS and BENCH_SERVER_OPTS hold more options for the client and server JVMs;"
          + " {name} in them stands for the JVM's name.",
      "",
      "Example: benchmarks/run --workloads sessions --systems ebla,parquet"
    })
public final class BenchmarkCommand implements Callable<Integer> {
  private static final int FEWEST_ROWS = 1_000;

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "sessions",
      description = "Any of sessions, wide, loads, export, serving and codecs.")
  private Set<Workload> workloads = new LinkedHashSet<>();

  @Option(
      names = "--systems",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "ebla,parquet,hbase,accumulo",
      description = "The systems, in the order in which they run.")
  private Set<Contender> systems = new LinkedHashSet<>();

  @Option(
      names = "--rows",
      paramLabel = "N",
      showDefaultValue = Visibility.NEVER,
      description =
          "Rows in each table. Default: 3,000,000 sessions, 1,000,000 wide, 300,000 serving, 5,000 pages.")
  private int rows;

  @Option(names = "--loads", paramLabel = "N", description = "Timed loads of each table.")
  private int loads = 3;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Timed runs of each query. A slow query stops after 3 runs and 30 seconds.")
  private int repeats = 15;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Untimed queries or gets before the timed ones.")
  private int warmUpSeconds = 15;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Timed rounds of the serving benchmarks, the cold gets and the codecs.")
  private int rounds = 3;

  @Option(
      names = "--phase",
      paramLabel = "SECONDS",
      description = "The length of each serving benchmark in a round.")
  private int phaseSeconds = 10;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new BenchmarkCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((e, command, parsed) -> {
              command.getErr().println("benchmarks: " + e.getMessage());
              return 1;
            })
            .execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Effort effort = effort();
    Path home = Path.of(System.getProperty("benchmarks.home"));
    Path work = Files.createTempDirectory(Files.createDirectories(home.resolve("target")), "run-");
    Path results = Files.createFile(work.resolve("results.jsonl"));
    System.err.println("Logs and samples go to " + work);
    Jvms jvms = new Jvms(home, work);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(jvms, work)));

    new Run(home, jvms, effort, results).measure(workloads, systems);
    System.out.printf(
        "Median (least-most, samples). %s cores, JDK %s, Spark local[%s]. All answers matched the"
            + " input.%n%n%s",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        LocalSpark.THREADS,
        Report.markdown(Trial.readResults(results)));
    return 0;
  }

  private Effort effort() {
    require(rows == 0 || rows >= FEWEST_ROWS, "--rows must be at least " + FEWEST_ROWS);
    require(loads > 0, "--loads must be at least 1");
    require(repeats > 0, "--repeats must be at least 1");
    require(rounds > 0, "--rounds must be at least 1");
    require(phaseSeconds > 0, "--phase must be at least 1");
    require(warmUpSeconds >= 0, "--warm-up must not be negative");
    for (Workload workload : workloads) {
      require(
          systems.stream().anyMatch(system -> !workload.tasks(system).isEmpty()),
          "none of " + systems + " takes part in " + workload);
    }
    return new Effort(rows, loads, repeats, warmUpSeconds, rounds, phaseSeconds);
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  /** Runs at any exit, Ctrl-C included. Removes the JVMs' data and leaves their logs. */
  private static void cleanUp(Jvms jvms, Path work) {
    jvms.stopAll();
    File[] folders = work.toFile().listFiles(File::isDirectory);
    for (int i = 0; folders != null && i < folders.length; i++) {
      FileUtils.deleteQuietly(folders[i]);
    }
  }
}
