package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.sstable.Block;
import dev.ebla.storage.sstable.SliceCursor;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A typed scan of one locality group. A row that one slice alone holds needs no merging: its
 * tombstones have nothing to mask, and its newest cells are the answer unless they have expired.
 * Long stretches of such rows go out as the block's own vectors, short ones are copied, and only
 * the other rows go through {@link RowMerger}.
 */
final class GroupScan {
  /** A smaller batch costs its consumer more than copying the rows would. */
  private static final int SHORTEST_UNCOPIED = 256;

  /** A block's wanted columns; null if its rows must be merged even where they stand alone. */
  private record Columns(Block block, Values markers, @Nullable List<Values> values) {}

  private final TableSchema schema;
  private final List<Field> fields;
  private final Retention retention;
  private final LayerQueue layers;
  private final RowMerger merger;
  private final BatchBuilder builder;
  private final Map<SliceCursor, Columns> decoded = new HashMap<>();

  GroupScan(TabletView view, int groupId, RowSet rows, List<Field> fields) {
    this.schema = view.schema();
    this.fields = fields;
    Selection selection = TypedSchema.selectionOf(fields);
    ColumnFilter filter =
        selection.columns().isEmpty()
            ? ColumnFilter.rowsOnly(groupId)
            : ColumnFilter.of(schema, selection);
    retention = Retention.of(schema, view.nowMicros(), 1);
    layers = view.layers(filter, rows);
    merger = new RowMerger(filter, retention, false);
    builder = new BatchBuilder(schema, fields);
  }

  @Nullable Batch next() throws IOException {
    while (!builder.isFull()) {
      List<Layer> holders = layers.currentRow();
      if (holders.isEmpty()) {
        break;
      }
      if (holders.size() == 1 && holders.get(0).cursor() instanceof SliceCursor cursor) {
        Columns columns = columnsAt(cursor);
        if (columns.values() != null) {
          Batch batch = takeLoneRows(cursor, columns.markers(), columns.values());
          if (batch != null) {
            return batch;
          }
          continue;
        }
      }
      Bytes key = holders.get(0).row();
      merger.start(holders);
      builder.merge(key, merger);
      for (Layer layer : holders) {
        layer.cursor().nextRow();
      }
    }
    return builder.isEmpty() ? null : builder.take();
  }

  private @Nullable Batch takeLoneRows(SliceCursor cursor, Values markers, List<Values> values)
      throws IOException {
    int from = cursor.position();
    int count = cursor.rowsBefore(layers.nextOtherRow());
    if (markers.nulls() == null && (count >= SHORTEST_UNCOPIED || count == cursor.block().rows())) {
      if (!builder.isEmpty()) {
        return builder.take();
      }
      cursor.skipRows(count);
      return new Batch(values.stream().map(v -> new Batch.Column(v, from)).toList(), count);
    }
    for (int row = from; row < from + count; row++) {
      if (!markers.isNull(row)) {
        builder.copy(values, row);
      }
    }
    cursor.skipRows(count);
    return null;
  }

  private Columns columnsAt(SliceCursor cursor) throws IOException {
    Block block = cursor.block();
    Columns columns = decoded.get(cursor);
    if (columns == null || !columns.block().equals(block)) {
      Values markers = newest(block, Entry.ROW_FAMILY, Bytes.EMPTY, ColumnType.BYTE);
      columns =
          markers == null || block.sharesRow()
              ? new Columns(block, Values.ofNumbers(1, new long[0]), null)
              : new Columns(block, markers, valuesOf(block));
      decoded.put(cursor, columns);
    }
    return columns;
  }

  private @Nullable List<Values> valuesOf(Block block) throws IOException {
    List<Values> columns = new ArrayList<>(fields.size());
    for (Field field : fields) {
      Values values = null;
      if (field instanceof Field.Column column) {
        values =
            newest(block, schema.family(column.family()).id(), column.qualifier(), column.type());
      } else if (field instanceof Field.KeyPart part) {
        values = keyPart(block, part);
      }
      if (values == null) {
        return null;
      }
      columns.add(values);
    }
    return columns;
  }

  private @Nullable Values newest(Block block, int family, Bytes qualifier, ColumnType type)
      throws IOException {
    return retention.keeps(family, 0, block.oldest())
        ? block.newest(family, qualifier, type)
        : null;
  }

  private Values keyPart(Block block, Field.KeyPart part) throws IOException {
    Values keyBits = block.keyPart(schema.requireTyped().keyLayout().saltBytes() + part.position());
    if (!part.type().isFloatingPoint()) {
      return keyBits;
    }
    long[] bits = new long[block.rows()];
    Arrays.setAll(bits, row -> part.type().fromKeyBits(keyBits.numbers()[row]));
    return Values.ofNumbers(keyBits.width(), bits);
  }
}
