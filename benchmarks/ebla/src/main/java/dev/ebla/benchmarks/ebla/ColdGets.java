package dev.ebla.benchmarks.ebla;

import dev.ebla.benchmarks.input.Input;
import dev.ebla.benchmarks.trial.Measurement.Unit;
import dev.ebla.benchmarks.trial.Timer;
import dev.ebla.benchmarks.trial.Trial;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.manifest.Manifest;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;

/**
 * Times gets of whole rows from HDFS, one at a time, on the tablet server's read path but with no
 * RPC and no block cache. The files' indexes, dictionaries and Bloom filters stay in memory.
 */
final class ColdGets {
  private static final int GETS_A_ROUND = 1_000;

  /** Enough to open every tablet's files. */
  private static final int FEWEST_WARM_UP_GETS = 100;

  private final Trial trial;
  private final Input input;
  private final TableFiles files;
  private final SplittableRandom random = new SplittableRandom(3);

  ColdGets(Trial trial, Input input, TableFiles files) {
    this.trial = trial;
    this.input = input;
    this.files = files;
  }

  void run(String variant) throws IOException {
    List<Double> medians = new ArrayList<>();
    List<Double> tails = new ArrayList<>();
    double kilobytes;
    try (SSTableStore store = new SSTableStore(files.fs(), files.root(), 0)) {
      Timer timer = Timer.start();
      for (int gets = 0;
          gets < FEWEST_WARM_UP_GETS || timer.seconds() < trial.effort().warmUpSeconds();
          gets++) {
        timeOneGet(store);
      }
      long before = bytesRead();
      while (medians.size() < trial.effort().rounds()) {
        double[] micros = new double[GETS_A_ROUND];
        for (int i = 0; i < micros.length; i++) {
          micros[i] = timeOneGet(store) * 1e6;
        }
        Arrays.sort(micros);
        medians.add(micros[GETS_A_ROUND / 2]);
        tails.add(micros[GETS_A_ROUND * 99 / 100]);
      }
      kilobytes = (bytesRead() - before) / 1e3 / GETS_A_ROUND / medians.size();
    }
    String section = "cold get of a row of " + input.title(trial.effort());
    trial.report(section, variant, "Median", Unit.MICROSECONDS, medians);
    trial.report(section, variant, "99th percentile", Unit.MICROSECONDS, tails);
    trial.report(section, variant, "Read from HDFS", Unit.KILOBYTES, List.of(kilobytes));
  }

  private double timeOneGet(SSTableStore store) throws IOException {
    Manifest manifest = files.manifest();
    TableSchema schema = manifest.table().schema();
    TypedSchema typed = schema.requireTyped();
    var generated = input.row(random.nextInt(input.rows(trial.effort())));
    List<Object> expected = IntStream.range(0, generated.size()).mapToObj(generated::get).toList();
    Bytes key = typed.encodeKey(expected.subList(0, input.key().size()));
    Manifest.Tablet tablet =
        manifest.tablets().stream().filter(t -> t.range().contains(key)).findAny().orElseThrow();

    Timer timer = Timer.start();
    Optional<Row> row =
        new TabletView(schema, List.of(), tablet.stack(), store, manifest.nowMicros())
            .get(key, Selection.NEWEST);
    double seconds = timer.seconds();

    if (row.isEmpty() || !expected.equals(new ArrayList<>(typed.values(row.get()).values()))) {
      throw new IllegalStateException("expected " + expected + " but got " + row);
    }
    return seconds;
  }

  private static long bytesRead() {
    return FileSystem.getGlobalStorageStatistics().get("hdfs").getLong("bytesRead");
  }
}
