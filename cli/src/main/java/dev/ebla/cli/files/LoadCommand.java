package dev.ebla.cli.files;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.ebla.bulkload.FileLoad;
import dev.ebla.bulkload.Input;
import dev.ebla.bulkload.LoadListener;
import dev.ebla.bulkload.LoadResult;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.plan.Shape;
import dev.ebla.bulkload.plan.TableDestination;
import dev.ebla.cli.command.ClusterChoice;
import dev.ebla.cli.command.TableCommand;
import dev.ebla.cli.text.Escapes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description = {
      "Load CSV, TSV, JSON Lines, Avro, Parquet or an HBase export into a table.",
      "All of the records are loaded, or none."
    },
    footer = {
      "  ebla load airports airports.csv --key iata --null NA",
      "  ebla load sales drop/day=2025-01-31 --overwrite-prefix 2025-01-31"
    })
public final class LoadCommand extends TableCommand {

  private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "PATH",
      description = "Files, folders and globs; local, or URIs such as hdfs:///data.")
  private List<String> paths = new ArrayList<>();

  @Mixin private TableChoices choices = new TableChoices();

  @Option(names = "--dry-run", description = "Print the schema and the cluster, and write nothing.")
  private boolean dryRun;

  @Option(
      names = "--build",
      paramLabel = "FOLDER",
      description =
          "Only build the SSTables, to load FOLDER later. With --key it needs no cluster.")
  private @Nullable String build;

  @Option(
      names = "--engine",
      paramLabel = "local|spark|mapreduce",
      description = "Where to sort. Default: local, in this process.")
  private Engines.Name engine = Engines.Name.LOCAL;

  @Option(
      names = "--temp-dir",
      paramLabel = "FOLDER",
      description = "Where the local engine sorts what does not fit in memory.")
  private String tempFolder = System.getProperty("java.io.tmpdir");

  @Mixin private InputChoices input = new InputChoices();

  @Override
  protected void run() throws IOException {
    boolean offline = build != null && choices.describeTable();
    // A dry run must not create the folder of an embedded cluster.
    boolean connects =
        !offline
            && !(dryRun
                && cluster() instanceof ClusterChoice.Directory d
                && !Files.exists(d.path()));
    Input files = input.of(paths, console());
    if (connects) {
      client();
    }
    try (Closer closer = Closer.create()) {
      stopOnSignal(closer);
      StageProgress progress = closer.register(new StageProgress(console()));
      Configuration conf = Engines.configuration(engine, closer);
      FileLoad load = FileLoad.of(tableName(), files, conf).listener(listener(progress));
      choices.apply(load, console());
      TableSchema existing =
          connects
              ? client().admin().findTable(tableName()).map(TableDescriptor::schema).orElse(null)
              : null;
      load.engine(Engines.start(engine, console().workingFolder().resolve(tempFolder), closer));
      long started = System.nanoTime();
      if (dryRun) {
        for (String line : describe(load.plan(existing))) {
          console().result(Escapes.oneLine(line));
        }
        if (existing != null
            && TableDestination.hasCommitted(client(), tableName(), choices.loadId())) {
          report(new LoadResult(false, false, 0, 0, 0), Duration.ZERO);
        }
        return;
      }
      LoadResult result =
          build == null ? load.run(client()) : load.build(Places.of(build, console()), existing);
      progress.close();
      report(result, Duration.ofNanos(System.nanoTime() - started));
    }
  }

  /** On Ctrl-C, gives the load time to remove what it has staged while the client is still open. */
  private void stopOnSignal(Closer closer) {
    Thread loader = Thread.currentThread();
    CountDownLatch ended = new CountDownLatch(1);
    closer.register(ended::countDown);
    atEnd(() -> {
      if (ended.getCount() > 0) {
        loader.interrupt();
        if (!Uninterruptibles.awaitUninterruptibly(ended, TIME_TO_STOP)) {
          console()
              .note("ebla: the load did not stop in time; what it staged goes when its lease ends");
        }
      }
    });
  }

  private LoadListener listener(StageProgress progress) {
    return new LoadListener() {
      @Override
      public void planned(Shape shape) {
        progress.close();
        describe(shape).forEach(console()::note);
      }

      @Override
      public Meter begin(String stage, long total) {
        return progress.begin(stage, total);
      }
    };
  }

  private List<String> describe(Shape shape) {
    List<String> lines = new ArrayList<>();
    if (build != null) {
      lines.add("Folder:  " + build);
    } else if (cluster() instanceof ClusterChoice.Address running) {
      lines.add("Cluster: " + running.address());
    } else {
      lines.add("Cluster: " + ((ClusterChoice.Directory) cluster()).path());
    }
    lines.add("Table:   %s (%s)".formatted(tableName(), shape.isNew() ? "new" : choices.effect()));
    shape.describe().forEach(line -> lines.add("  " + line));
    return lines;
  }

  private void report(LoadResult result, Duration taken) throws IOException {
    if (!result.committed()) {
      console()
          .result(
              Escapes.oneLine(
                  "Load '%s' is already committed to %s; nothing was changed."
                      .formatted(choices.loadId(), tableName())));
      return;
    }
    StringBuilder line = new StringBuilder(build == null ? "Loaded " : "Built ");
    line.append(Counts.of(result.written(), result.cells() ? "cell" : "row"));
    line.append(" into ").append(requireNonNullElse(build, tableName()));
    line.append(String.format(Locale.ROOT, " in %.1f s.", taken.toMillis() / 1000.0));
    if (result.superseded() > 0) {
      line.append(" Later records replaced ")
          .append(Counts.of(result.superseded(), "duplicate"))
          .append('.');
    }
    if (result.rejected() > 0) {
      line.append(
          " Rejected %s: see %s."
              .formatted(Counts.of(result.rejected(), "record"), choices.rejects()));
    }
    console().result(Escapes.oneLine(line.toString()));
  }
}
