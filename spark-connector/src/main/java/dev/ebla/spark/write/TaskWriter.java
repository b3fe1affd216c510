package dev.ebla.spark.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.batch.load.RunChunk;
import dev.ebla.batch.load.RunCollector;
import dev.ebla.batch.load.SortedRun;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.spark.cluster.HadoopSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.jspecify.annotations.Nullable;

/**
 * One task of a write whose rows Spark has shuffled, and sorted by key. Whole rows are staged as
 * columns, and an update as only the cells that it changes.
 */
final class TaskWriter implements DeltaWriter<InternalRow> {
  private static final long MUTATION_MEMORY = MutationWriter.DEFAULT_MEMORY / 2;

  /** Deletes go below all other writes, so that one row can take the key that another leaves. */
  @DefaultSerializer(JavaSerializer.class) // See Parcel.
  record Staged(List<Slice> writes, List<Slice> deletes) implements WriterCommitMessage {}

  /** Serves batches, streams and row-level commands alike. */
  record Factory(byte[] plan, Columns rows, Columns keys, HadoopSettings hadoop)
      implements DeltaWriterFactory, StreamingDataWriterFactory {
    @Override
    public TaskWriter createWriter(int partition, long task) {
      return new TaskWriter(this);
    }

    @Override
    public TaskWriter createWriter(int partition, long task, long epoch) {
      return new TaskWriter(this);
    }
  }

  private final Factory job;
  private final LoadPlan plan;
  private final RowEncoder rows;
  private final RowEncoder keys;
  private final DistinctKeys distinct;
  private final MutationWriter writes;
  private final MutationWriter deletes;
  private final @Nullable RunBuffer buffer;
  private @Nullable RunCollector collector;

  private TaskWriter(Factory job) {
    this.job = job;
    plan = LoadPlan.decode(job.plan());
    TableSchema schema = plan.table().schema();
    rows = new RowEncoder(schema, job.rows());
    keys = new RowEncoder(schema, job.keys());
    distinct = new DistinctKeys(schema);
    writes = new MutationWriter(plan, job.hadoop().get(), MUTATION_MEMORY);
    deletes = new MutationWriter(plan, job.hadoop().get(), MUTATION_MEMORY);
    buffer = job.rows().areVectors() ? new RunBuffer(schema.requireTyped(), job.rows()) : null;
  }

  @Override
  public void insert(InternalRow row) throws IOException {
    if (plan.alreadyCommitted()) {
      return;
    }
    if (!job.rows().cells()) {
      distinct.add(rows.key(row));
    }
    if (buffer == null) {
      writes.add(rows.mutation(row));
    } else if (buffer.add(row)) {
      collect(buffer.take());
    }
  }

  @Override
  public void update(InternalRow stored, InternalRow id, InternalRow row) throws IOException {
    RowMutation changes = rows.changes(row, stored.getBinary(0));
    if (!changes.row().equals(keys.key(id))) {
      delete(stored, id);
      insert(row);
      return;
    }
    distinct.add(changes.row());
    if (!changes.mutations().isEmpty()) {
      writes.add(changes);
    }
  }

  @Override
  public void delete(@Nullable InternalRow stored, InternalRow id) throws IOException {
    deletes.add(RowMutation.builder(keys.key(id)).deleteRow().build());
  }

  @Override
  public WriterCommitMessage commit() throws IOException {
    if (plan.alreadyCommitted()) {
      return new Staged(List.of(), List.of());
    }
    collect(buffer == null ? null : buffer.take());
    List<Slice> staged = new ArrayList<>(writes.finish());
    if (collector != null) {
      staged.addAll(collector.finish());
    }
    return new Staged(staged, deletes.finish());
  }

  /** What it has staged goes with the load's folder. */
  @Override
  public void abort() {}

  @Override
  public void close() throws IOException {
    try (writes;
        deletes) {
      if (collector != null) {
        collector.close();
      }
    }
  }

  private void collect(@Nullable SortedRun run) throws IOException {
    if (run == null) {
      return;
    }
    if (collector == null) {
      collector = ColumnExchange.collector(plan, job.rows(), job.hadoop());
    }
    for (RunChunk chunk :
        run.cut(plan.table().schema(), job.rows().stored(), List.of(Bytes.EMPTY))) {
      collector.add(chunk);
    }
  }
}
