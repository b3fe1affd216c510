package dev.ebla.spark;

import com.google.common.collect.AbstractIterator;
import dev.ebla.batch.load.RowBuffer;
import dev.ebla.batch.load.SortedRun;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.spark.types.ValueEncoder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Turns a task's rows into sorted runs, one buffer at a time. */
final class RunReader extends AbstractIterator<SortedRun> {
  private final Iterator<InternalRow> rows;
  private final TypedSchema schema;
  private final int[] positions;
  private final List<Field> fields;
  private final ValueEncoder[] encoders;

  /**
   * @param positions which of the table's fields are written; rows have all of them
   */
  RunReader(Iterator<InternalRow> rows, TypedSchema schema, int[] positions) {
    this.rows = rows;
    this.schema = schema;
    this.positions = positions;
    this.fields = Arrays.stream(positions).mapToObj(schema.fields()::get).toList();
    this.encoders =
        fields.stream().map(f -> new ValueEncoder(f.type())).toArray(ValueEncoder[]::new);
  }

  @Override
  protected @Nullable SortedRun computeNext() {
    if (!rows.hasNext()) {
      return endOfData();
    }
    RowBuffer buffer = new RowBuffer(schema, fields, RowBuffer.DEFAULT_MEMORY);
    do {
      add(rows.next(), buffer);
    } while (!buffer.endRow() && rows.hasNext());
    return buffer.sort();
  }

  private void add(InternalRow row, RowBuffer buffer) {
    for (int i = 0; i < encoders.length; i++) {
      encoders[i].copy(row, positions[i], buffer, i);
    }
  }
}
