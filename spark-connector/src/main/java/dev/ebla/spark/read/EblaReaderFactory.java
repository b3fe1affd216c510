package dev.ebla.spark.read;

import dev.ebla.batch.query.Measure;
import dev.ebla.batch.query.Query;
import dev.ebla.batch.query.Reading;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.spark.cluster.HadoopSettings;
import dev.ebla.spark.cluster.Unchecked;
import dev.ebla.spark.types.EblaColumnVector;
import dev.ebla.spark.types.SparkTypes;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Runs a query on a task's columns, and hands the result to Spark without copying it. */
final class EblaReaderFactory implements PartitionReaderFactory {
  private static final long serialVersionUID = 1;

  private final HadoopSettings hadoop;
  private final Query query;

  /** An RDD can outlive its query's plan, and must keep the snapshot for as long as it lives. */
  @SuppressWarnings("UnusedVariable")
  private final transient View.Plan plan;

  EblaReaderFactory(HadoopSettings hadoop, Query query, View.Plan plan) {
    this.hadoop = hadoop;
    this.query = query;
    this.plan = plan;
  }

  static StructType schemaOf(Query query) {
    StructType schema = SparkTypes.structOf(query.fields());
    for (Measure measure : query.measures()) {
      schema = schema.add(measure.toString(), SparkTypes.toSpark(measure.type()));
    }
    return schema;
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("Ebla is read by column");
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new Reader(
        Unchecked.call(() -> ((View.Part) partition).open(hadoop.get(), query)), query);
  }

  private static final class Reader implements PartitionReader<ColumnarBatch> {
    private final Reading reading;
    private final Source<Batch> results;
    private final List<ColumnType> types;
    private final StructType schema;
    private @Nullable ColumnarBatch current;
    private long rowsScanned;

    Reader(Reading reading, Query query) {
      this.reading = reading;
      this.results = query.run(reading.batches().map(this::count));
      this.types = query.outputTypes();
      this.schema = schemaOf(query);
    }

    /** A filter or an aggregate may read a whole split before Spark gets to look up. */
    private Batch count(Batch batch) {
      if (TaskContext.get().isInterrupted()) {
        throw new TaskKilledException();
      }
      rowsScanned += batch.rows();
      return batch;
    }

    @Override
    public boolean next() throws IOException {
      Batch batch = results.next();
      current = batch == null ? null : EblaColumnVector.wrap(batch, types, schema);
      return batch != null;
    }

    @Override
    public ColumnarBatch get() {
      return Objects.requireNonNull(current);
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
      return ScanMetric.of(rowsScanned, reading.blocks().get());
    }

    @Override
    public void close() throws IOException {
      reading.close();
    }
  }
}
