package dev.ebla.spark;

import com.google.common.collect.AbstractIterator;
import dev.ebla.batch.load.RowBuffer;
import dev.ebla.batch.load.SortedRun;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TypedSchema;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns a task's rows into sorted runs, one buffer at a time. */
final class RunReader extends AbstractIterator<SortedRun> {
  private final Iterator<InternalRow> rows;
  private final TypedSchema schema;
  private final int[] positions;
  private final List<Field> fields;
  private final ColumnType[] types;

  /**
   * @param positions which of the table's fields are written; rows have all of them
   */
  RunReader(Iterator<InternalRow> rows, TypedSchema schema, int[] positions) {
    this.rows = rows;
    this.schema = schema;
    this.positions = positions;
    this.fields = Arrays.stream(positions).mapToObj(schema.fields()::get).toList();
    this.types = fields.stream().map(Field::type).toArray(ColumnType[]::new);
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
    for (int i = 0; i < types.length; i++) {
      int position = positions[i];
      if (row.isNullAt(position)) {
        buffer.setNull(i);
      } else if (types[i].width() > 0) {
        buffer.setBits(i, SparkTypes.bitsOf(row, position, types[i]));
      } else if (types[i] == ColumnType.STRING) {
        addText(row.getUTF8String(position), i, buffer);
      } else {
        byte[] bytes = row.getBinary(position);
        buffer.setBytes(i, bytes, 0, bytes.length);
      }
    }
  }

  private static void addText(UTF8String text, int field, RowBuffer buffer) {
    if (text.getBaseObject() instanceof byte[] array) {
      int offset = (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
      buffer.setBytes(field, array, offset, text.numBytes());
    } else {
      buffer.setBytes(field, text.getBytes(), 0, text.numBytes());
    }
  }
}
