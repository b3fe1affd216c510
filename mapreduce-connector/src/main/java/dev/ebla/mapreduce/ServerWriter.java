package dev.ebla.mapreduce;

import dev.ebla.client.BatchWriter;
import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends one attempt's writes to the servers, many at a time, but those of one row in order. Closing
 * it waits until all are durable.
 */
final class ServerWriter<K> extends RecordWriter<K, Object> {
  static final String INCREMENTS_REFUSED =
      "a task that runs twice would apply an increment or append twice; write the final value, or"
          + " call throughServers().withIncrements(), which runs each task once";

  private static final int MOST_ROWS_UNDER_WAY = 4096;

  private final EblaClient client;
  private final Table table;
  private final BatchWriter batch;
  private final boolean increments;
  private final Counter written;

  // Kept only if increments are allowed, since those do not pass through the batch.
  private final Set<Bytes> batchedRows = new HashSet<>();
  private final Map<Bytes, CompletableFuture<Row>> modifying = new LinkedHashMap<>();

  ServerWriter(EblaClient client, Table table, boolean increments, TaskAttemptContext context) {
    this.client = client;
    this.table = table;
    this.batch = table.batchWriter();
    this.increments = increments;
    this.written = context.getCounter(EblaCounter.MUTATIONS_WRITTEN);
  }

  @Override
  public void write(@Nullable K key, Object value) {
    if (increments && value instanceof ReadModifyWrite change) {
      modify(change);
    } else {
      mutate(LoadWriter.loadable(value));
    }
    written.increment(1);
  }

  private void mutate(RowMutation mutation) {
    await(mutation.row());
    batch.add(mutation);
    if (increments && batchedRows.add(mutation.row()) && batchedRows.size() > MOST_ROWS_UNDER_WAY) {
      flushBatch();
    }
  }

  private void modify(ReadModifyWrite change) {
    if (batchedRows.contains(change.row())) {
      flushBatch();
    }
    await(change.row());
    awaitAllBut(MOST_ROWS_UNDER_WAY);
    modifying.put(change.row(), table.readModifyWriteAsync(change));
  }

  private void flushBatch() {
    batch.flush();
    batchedRows.clear();
  }

  private void awaitAllBut(int newest) {
    while (modifying.size() > newest) {
      await(modifying.keySet().iterator().next());
    }
  }

  private void await(Bytes row) {
    CompletableFuture<Row> change = modifying.remove(row);
    if (change != null) {
      Failures.await(change);
    }
  }

  @Override
  public void close(TaskAttemptContext context) throws IOException {
    LocalFailures.noting(
        context,
        () -> {
          try (client;
              batch) {
            awaitAllBut(0);
          }
        });
  }
}
