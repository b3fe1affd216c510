package dev.ebla.bulkload.stage;

import dev.ebla.batch.load.DuplicateKeyException;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.batch.load.RowBuffer;
import dev.ebla.batch.load.RunChunk;
import dev.ebla.batch.load.RunCollector;
import dev.ebla.batch.load.SortedRows;
import dev.ebla.batch.load.SortedRun;
import dev.ebla.bulkload.input.BadInputException;
import dev.ebla.bulkload.input.Records;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.vector.Values;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link SortJob}, opened. Any number of threads may use it. */
public final class Sorter {
  /**
   * @param rank higher for a run that comes later in the input
   */
  public record Run(SortedRun rows, long rank) {}

  private final SortJob job;
  private final LoadPlan plan;
  private final LoadPlan sortPlan;
  private final @Nullable Transit transit;
  private final List<Field> fields;
  private final List<Field.Column> columns;

  Sorter(SortJob job, LoadPlan plan) {
    this.job = job;
    this.plan = plan;
    transit = job.inTransit() ? new Transit(plan.table().schema(), job.reading().fields()) : null;
    sortPlan = transit == null ? plan : plan.withSchema(transit.schema());
    fields = transit == null ? job.reading().fields() : transit.fields();
    columns =
        fields.stream()
            .filter(Field.Column.class::isInstance)
            .map(Field.Column.class::cast)
            .toList();
  }

  /** The schema of the runs. */
  TableSchema schema() {
    return sortPlan.table().schema();
  }

  /** The table's key for the key of a run. */
  Bytes rowKey(Bytes sorted) {
    return transit == null ? sorted : transit.rowKey(sorted);
  }

  public int partitions() {
    return job.starts().size();
  }

  public Runs read(Share share, Workplace place) {
    return new Runs(share, place);
  }

  public List<RunChunk> cut(Run run) throws IOException {
    return run.rows().cut(schema(), columns, job.starts(), run.rank());
  }

  public RunCollector collector(Workplace place) throws IOException {
    return new RunCollector(sortPlan, columns, place.conf(), place.localFolder());
  }

  /** Stages what a collector has received. */
  public Outcome stage(RunCollector collector, Workplace place) throws IOException {
    try {
      return stage(collector.sorted(job.duplicates()), place);
    } catch (DuplicateKeyException e) {
      throw refusal(e);
    }
  }

  /** Stages one partition of runs that were never cut. */
  public Outcome stage(List<Run> runs, int partition, Workplace place) throws IOException {
    List<SortedRun> inOrder =
        runs.stream().sorted(Comparator.comparingLong(Run::rank)).map(Run::rows).toList();
    Bytes end = partition + 1 < partitions() ? job.starts().get(partition + 1) : null;
    RowRange range = new RowRange(job.starts().get(partition), end);
    try {
      return stage(
          SortedRows.of(inOrder, range, schema().requireTyped(), columns, job.duplicates()), place);
    } catch (DuplicateKeyException e) {
      throw refusal(e);
    }
  }

  private Outcome stage(SortedRows rows, Workplace place) throws IOException {
    int passes = schema().groups().size();
    SortedRows metered =
        (wanted, sink) ->
            rows.merge(
                wanted,
                (picks, count) -> {
                  sink.add(picks, count);
                  place.meter().add(count / passes, count / passes);
                });
    Transit carried = transit;
    if (carried == null) {
      SortedRows.Staged staged = metered.stage(plan, columns, place.conf());
      return Outcome.staged(staged.slices(), staged.rows());
    }
    try (MutationWriter writer = place.mutationWriter(plan)) {
      long written =
          metered.merge(
              columns,
              (picks, count) -> {
                for (int pick = 0; pick < count; pick++) {
                  writer.add(carried.mutation(picks, pick));
                }
              });
      return Outcome.staged(writer.finish(), written);
    }
  }

  private void checkKeys(List<Values> values, Records records) {
    Prefix prefix = job.reading().prefix();
    boolean raw = plan.table().schema().typed() == null;
    for (int field = 0; (raw || prefix != null) && field < values.size(); field++) {
      if (fields.get(field) instanceof Field.KeyPart part) {
        Values key = values.get(field);
        for (int row = 0; row < records.count(); row++) {
          if (key.isNull(row)) {
            continue;
          }
          if (raw && key.strings().length(key.stringIndex(row)) == 0) {
            records.reject(row, "its row key is empty");
          } else if (prefix != null && !prefix.allowsPart(part.position(), key, row)) {
            records.reject(row, prefix.refusal());
          }
        }
      }
    }
  }

  private static BadInputException refusal(DuplicateKeyException duplicate) {
    return new BadInputException(
        "two records have the key %s; nothing was loaded. Choose a fuller --key, or pass --on-duplicate last to keep the later one"
            .formatted(duplicate.key()),
        duplicate);
  }

  /** One share, as sorted runs. */
  public final class Runs implements Closeable {
    private final ShareReader reader;
    private final long memoryBytes;
    private long nextRank;

    private Runs(Share share, Workplace place) {
      reader = new ShareReader(share, job.reading(), place, Sorter.this::checkKeys);
      memoryBytes = place.memoryBytes();
      nextRank = (long) share.number() << Integer.SIZE;
    }

    /** Null after the last. */
    public @Nullable Run next() throws IOException {
      plan.lease().keep();
      RowBuffer buffer = new RowBuffer(schema().requireTyped(), fields, memoryBytes);
      long count = 0;
      for (ShareReader.Rows rows = reader.next(); rows != null; rows = reader.next()) {
        count += rows.count();
        if (buffer.addRows(transit == null ? rows.columns() : transit.carry(rows), rows.count())) {
          break;
        }
      }
      try {
        return count == 0 ? null : new Run(buffer.sort(job.duplicates()), nextRank++);
      } catch (DuplicateKeyException e) {
        throw refusal(e);
      }
    }

    /** After the last run: what was read. */
    public Outcome finish() throws IOException {
      return reader.finish();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
