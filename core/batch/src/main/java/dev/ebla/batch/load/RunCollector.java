package dev.ebla.batch.load;

import dev.ebla.model.RowRange;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;

/** The receiving end of the exchange: takes one partition's runs, and stages them as SSTables. */
public final class RunCollector implements Closeable {
  private record Run(long rank, UUID id) {
    String file() {
      return id + ".sst";
    }
  }

  private final LoadPlan plan;
  private final TableSchema schema;
  private final List<Field.Column> columns;
  private final Configuration conf;
  private final Scratch scratch;
  private final Map<Run, Long> lengths = new ConcurrentHashMap<>();

  /**
   * @param columns the written columns, as the runs were cut with
   * @param localFolder where there is room for the partition's runs
   */
  public RunCollector(
      LoadPlan plan, List<Field.Column> columns, Configuration conf, Path localFolder)
      throws IOException {
    this.plan = plan;
    this.schema = plan.table().schema();
    this.columns = columns;
    this.conf = conf;
    this.scratch = new Scratch(localFolder, conf);
  }

  /** Several threads may add at once. */
  public void add(RunChunk chunk) throws IOException {
    plan.lease().keep();
    Run run = new Run(chunk.rank(), chunk.run());
    try (RandomAccessFile file =
        new RandomAccessFile(scratch.folder.resolve(run.file()).toFile(), "rw")) {
      file.seek(chunk.offset());
      file.write(chunk.bytes());
    }
    lengths.merge(run, (long) chunk.bytes().length, Long::sum);
  }

  /** Throws {@link DuplicateKeyException} if two rows have one key. */
  public List<Slice> finish() throws IOException {
    return sorted(Duplicates.FAIL).stage(plan, columns, conf).slices();
  }

  /** In place of {@link #finish}: the rows, to be merged before this is closed. */
  public SortedRows sorted(Duplicates duplicates) throws IOException {
    List<Slice> received =
        lengths.entrySet().stream()
            .sorted(Comparator.comparingLong(run -> run.getKey().rank()))
            .map(r -> new Slice(0, r.getKey().file(), r.getValue(), RowRange.ALL, Entry.UNSTAMPED))
            .toList();
    List<Slice> runs =
        Runs.fewEnough(
            received,
            scratch,
            schema,
            schema.groups().get(0),
            (output, some) ->
                rowsOf(some, duplicates)
                    .merge(columns, (picks, count) -> output.addRows(columns, picks, count)));
    return rowsOf(runs, duplicates);
  }

  private SortedRows rowsOf(List<Slice> runs, Duplicates duplicates) {
    return (wanted, sink) -> {
      plan.lease().keep();
      List<RunCursor> cursors = new ArrayList<>();
      for (Slice run : runs) {
        cursors.add(RunCursor.of(scratch.store, run, schema, wanted));
      }
      return new RunMerge(schema.requireTyped(), duplicates, sink).merge(cursors);
    };
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
