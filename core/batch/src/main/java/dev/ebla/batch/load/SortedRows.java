package dev.ebla.batch.load;

import dev.ebla.model.RowRange;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.vector.Picks;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;

/** One partition of a load, whose runs are ready to be merged. */
@FunctionalInterface
public interface SortedRows {
  /** Takes rows in key order. The picks are valid only during the call. */
  @FunctionalInterface
  interface Sink {
    void add(Picks picks, int count) throws IOException;
  }

  /** What a partition has staged. */
  record Staged(List<Slice> slices, long rows) implements Serializable {}

  /**
   * Gives the rows to {@code sink}, and returns how many there were. Throws {@link
   * DuplicateKeyException} if duplicates are to fail.
   *
   * @param columns some or all of those that the runs have
   */
  long merge(List<Field.Column> columns, Sink sink) throws IOException;

  /**
   * The rows in one range of runs that are still in memory, which saves encoding them twice.
   *
   * @param runs in the order of the input
   * @param written the runs' columns
   */
  static SortedRows of(
      List<SortedRun> runs,
      RowRange range,
      TypedSchema schema,
      List<Field.Column> written,
      Duplicates duplicates) {
    return (columns, sink) -> {
      int[] wanted = columns.stream().mapToInt(written::indexOf).toArray();
      return new RunMerge(schema, duplicates, sink)
          .merge(runs.stream().map(run -> run.cursor(range, wanted)).toList());
    };
  }

  /** Writes these columns of the rows as SSTables, one locality group at a time. */
  default Staged stage(LoadPlan plan, List<Field.Column> columns, Configuration conf)
      throws IOException {
    TableSchema schema = plan.table().schema();
    AtomicLong rows = new AtomicLong();
    List<Slice> slices =
        plan.stage(
            conf,
            (group, output) -> {
              List<Field.Column> own =
                  columns.stream()
                      .filter(c -> schema.family(c.family()).groupId() == group.id())
                      .toList();
              rows.set(
                  merge(
                      own,
                      (picks, count) -> {
                        plan.lease().keep();
                        output.addRows(own, picks, count);
                      }));
            });
    return new Staged(slices, rows.get());
  }
}
