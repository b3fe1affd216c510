package dev.ebla.spark.write;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.model.tablet.Slice;
import dev.ebla.spark.types.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;

/**
 * A write whose tasks Spark runs: a row-level command, or one batch of a stream. Each is one load,
 * and a stream's load id is its query's id and the batch's number, so a batch applies once.
 */
class ShuffledWrite implements DeltaWrite, RequiresDistributionAndOrdering {
  private static final String STREAM_ID = "sql.streaming.queryId";
  private static final String BATCH_ID = "streaming.sql.batchId";

  /** Each of a stream's tasks lays a file on every tablet. */
  private static final int STREAM_TASKS = 4;

  final Target target;
  final LoadOptions options;

  private final LogicalWriteInfo info;
  private final boolean streaming;

  ShuffledWrite(Target target, LogicalWriteInfo info, LoadOptions options) {
    this.target = target;
    this.info = info;
    this.options = options;
    this.streaming = info.queryId().equals(target.version().spark().getLocalProperty(STREAM_ID));
  }

  /** Spark finds ranges by running the query twice, which would read a stream's source twice. */
  @Override
  public Distribution requiredDistribution() {
    return streaming
        ? Distributions.clustered(
            target.key().stream().map(SparkTypes::referenceTo).toArray(Expression[]::new))
        : Distributions.ordered(requiredOrdering());
  }

  @Override
  public int requiredNumPartitions() {
    int usual = Math.min(STREAM_TASKS, target.version().spark().defaultParallelism());
    return streaming ? info.options().getInt("write-tasks", usual) : 0;
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return target.key().stream()
        .map(part -> Expressions.sort(SparkTypes.referenceTo(part), SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }

  @Override
  public DeltaBatchWrite toBatch() {
    return new Job(options);
  }

  @Override
  public StreamingWrite toStreaming() {
    String batch = target.version().spark().getLocalProperty(BATCH_ID);
    if (batch == null || options.loadId() != null) {
      throw new IllegalArgumentException(
          "a stream writes to Ebla in micro-batches, and takes no 'load-id': each batch has its own");
    }
    return new Job(options.withLoadId(info.queryId() + "-" + batch));
  }

  private final class Job implements DeltaBatchWrite, StreamingWrite {
    private final LoadOptions own;
    private @Nullable Load load;

    Job(LoadOptions own) {
      this.own = own;
    }

    @Override
    public TaskWriter.Factory createBatchWriterFactory(PhysicalWriteInfo physical) {
      Columns keys = Columns.in(info.rowIdSchema().orElse(info.schema()), target.view());
      Columns rows = info.schema().isEmpty() ? keys : Columns.in(info.schema(), target.view());
      load = target.begin(own, rows.fields());
      return new TaskWriter.Factory(load.plan().encode(), rows, keys, target.version().hadoop());
    }

    @Override
    public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo physical) {
      return createBatchWriterFactory(physical);
    }

    /** Twin attempts may both finish: only the files of the one that Spark accepts are loaded. */
    @Override
    public boolean useCommitCoordinator() {
      return false;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
      commit(messages, true);
    }

    /**
     * A later batch overwrites only the stream's own output. A snapshot for each would keep a copy
     * of the table every few seconds, until the cluster had no room for any job's.
     */
    @Override
    public void commit(long epoch, WriterCommitMessage[] messages) {
      commit(messages, epoch == 0);
    }

    private void commit(WriterCommitMessage[] messages, boolean undoable) {
      List<Slice> newestFirst = new ArrayList<>();
      Arrays.stream(messages).forEach(m -> newestFirst.addAll(((TaskWriter.Staged) m).writes()));
      Arrays.stream(messages).forEach(m -> newestFirst.addAll(((TaskWriter.Staged) m).deletes()));
      try (Load ending = Objects.requireNonNull(load)) {
        if (!streaming || !newestFirst.isEmpty() || !own.overwrite().isEmpty()) {
          ending.commit(newestFirst, undoable);
        }
      }
    }

    @Override
    public void abort(WriterCommitMessage[] messages) {
      if (load != null) {
        load.close();
      }
    }

    @Override
    public void abort(long epoch, WriterCommitMessage[] messages) {
      abort(messages);
    }
  }
}
