package dev.ebla.spark.write;

import dev.ebla.batch.load.RowBuffer;
import dev.ebla.batch.load.SortedRun;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.spark.types.ValueEncoder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Turns a task's rows into sorted runs, one buffer at a time. */
final class RunBuffer {
  private final TypedSchema schema;
  private final Columns columns;
  private final ValueEncoder[] encoders;
  private @Nullable RowBuffer buffer;

  RunBuffer(TypedSchema schema, Columns columns) {
    this.schema = schema;
    this.columns = columns;
    this.encoders = columns.encoders();
  }

  /** Returns whether it is time to {@link #take} a run. */
  boolean add(InternalRow row) {
    if (buffer == null) {
      buffer = new RowBuffer(schema, columns.fields(), RowBuffer.DEFAULT_MEMORY);
    }
    int[] ordinals = columns.ordinals();
    for (int i = 0; i < encoders.length; i++) {
      encoders[i].copy(row, ordinals[i], buffer, i);
    }
    return buffer.endRow();
  }

  /** The rows since the last call; null if there are none. */
  @Nullable SortedRun take() {
    SortedRun run = buffer == null ? null : buffer.sort();
    buffer = null;
    return run;
  }
}
