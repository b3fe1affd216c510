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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** The receiving end of the exchange: takes one partition's runs, and stages them as SSTables. */
public final class RunCollector implements Closeable {
  private final LoadPlan plan;
  private final List<Field.Column> columns;
  private final Configuration conf;
  private final Scratch scratch;
  private final Map<String, Long> lengths = new HashMap<>();

  /**
   * @param columns the written columns, as the runs were cut with
   * @param localFolder where there is room for the partition's runs
   */
  public RunCollector(
      LoadPlan plan, List<Field.Column> columns, Configuration conf, Path localFolder)
      throws IOException {
    this.plan = plan;
    this.columns = columns;
    this.conf = conf;
    this.scratch = new Scratch(localFolder, conf);
  }

  public void add(RunChunk chunk) throws IOException {
    plan.lease().keep();
    String name = chunk.run() + ".sst";
    try (RandomAccessFile file =
        new RandomAccessFile(scratch.folder.resolve(name).toFile(), "rw")) {
      file.seek(chunk.offset());
      file.write(chunk.bytes());
    }
    lengths.merge(name, (long) chunk.bytes().length, Long::sum);
  }

  /** Throws {@link IllegalArgumentException} if two rows have one key. */
  public List<Slice> finish() throws IOException {
    TableSchema schema = plan.table().schema();
    List<Slice> received = new ArrayList<>();
    lengths.forEach(
        (name, length) -> received.add(new Slice(0, name, length, RowRange.ALL, Entry.UNSTAMPED)));
    List<Slice> runs =
        Runs.fewEnough(
            received,
            scratch,
            schema,
            schema.groups().get(0),
            (output, some) -> new RunMerge(scratch.store, schema, columns, output).merge(some));
    return plan.stage(
        conf,
        (group, output) -> {
          List<Field.Column> own =
              columns.stream()
                  .filter(c -> schema.family(c.family()).groupId() == group.id())
                  .toList();
          new RunMerge(scratch.store, schema, own, output).merge(runs);
        });
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
