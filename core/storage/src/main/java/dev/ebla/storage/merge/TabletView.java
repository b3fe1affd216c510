package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A tablet's layers, read as one.
 *
 * @param memtables newest first; they all lie above the stack
 * @param nowMicros the time at which garbage-collection rules apply
 */
public record TabletView(
    TableSchema schema,
    List<Memtable> memtables,
    SliceStack stack,
    SSTableStore store,
    long nowMicros) {

  public Optional<Row> get(Bytes row, Selection selection) throws IOException {
    RowCursor cursor = scan(row, selection);
    return cursor.nextRow() ? Optional.of(cursor.readRow()) : Optional.empty();
  }

  /** A scan of one row, which also knows how long its answer lasts. */
  public RowCursor scan(Bytes row, Selection selection) throws IOException {
    return scan(RowSet.of(RowRange.row(row)), selection).watchingAges();
  }

  public RowCursor scan(RowSet rows, Selection selection) throws IOException {
    return scan(rows, selection, false);
  }

  /** If {@code reversed}, the last row comes first. The cells of a row keep their order. */
  public RowCursor scan(RowSet rows, Selection selection, boolean reversed) {
    ColumnFilter columns = ColumnFilter.of(schema, selection);
    Retention retention = Retention.of(schema, nowMicros, Integer.MAX_VALUE);
    return new RowCursor(
        schema,
        selection,
        new LayerQueue(memtables, stack.slices(), store, columns, rows, reversed),
        new RowMerger(columns, retention, false, selection),
        retention);
  }

  /** The given fields of a typed table's rows, column by column. */
  public BatchCursor scanFields(RowSet rows, List<Field> fields) {
    return new BatchCursor(this, rows, fields);
  }

  LayerQueue layers(ColumnFilter filter, RowSet rows) {
    return new LayerQueue(memtables, stack.slices(), store, filter, rows);
  }
}
