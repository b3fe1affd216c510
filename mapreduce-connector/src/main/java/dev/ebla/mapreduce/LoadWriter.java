package dev.ebla.mapreduce;

import dev.ebla.batch.load.MutationWriter;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.RowMutation;
import dev.ebla.model.tablet.Slice;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's part of a load. Values are objects here, so that a wrong one gets a clear error.
 */
final class LoadWriter<K> extends RecordWriter<K, Object> {
  private static final long HEARTBEAT_SECONDS = 10;

  private final TaskAttemptContext context;
  private final LoadCommitter committer;
  private final MutationWriter writer;
  private final Counter mutations;

  LoadWriter(TaskAttemptContext context) {
    this.context = context;
    committer = LoadCommitter.of(context);
    writer =
        new MutationWriter(
            committer.plan(), context.getConfiguration(), MutationWriter.DEFAULT_MEMORY);
    mutations = context.getCounter(EblaCounter.MUTATIONS_WRITTEN);
  }

  static RowMutation loadable(@Nullable Object value) {
    if (value instanceof RowMutation mutation) {
      return mutation;
    }
    throw new IllegalArgumentException(
        value instanceof ReadModifyWrite
            ? ServerWriter.INCREMENTS_REFUSED
            : "a job writes RowMutation values to a table, not "
                + (value == null ? null : value.getClass().getName()));
  }

  @Override
  public void write(@Nullable K key, Object value) throws IOException {
    LocalFailures.noting(context, () -> writer.add(loadable(value)));
    mutations.increment(1);
  }

  /** Merging a large task's runs can take longer than Hadoop waits for a sign of life. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void close(TaskAttemptContext attempt) throws IOException {
    ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor();
    try (writer) {
      heart.scheduleAtFixedRate(context::progress, 0, HEARTBEAT_SECONDS, TimeUnit.SECONDS);
      LocalFailures.noting(context, this::stage);
    } finally {
      heart.shutdownNow();
    }
  }

  private void stage() throws IOException {
    List<Slice> staged = writer.finish();
    committer.recordAttempt(context, staged);
    context.getCounter(EblaCounter.SSTABLES_WRITTEN).increment(staged.size());
    context
        .getCounter(EblaCounter.BYTES_WRITTEN)
        .increment(staged.stream().mapToLong(Slice::fileBytes).sum());
  }
}
