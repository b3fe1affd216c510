package dev.ebla.batch.load;

import static java.util.Objects.requireNonNull;

import dev.ebla.model.RowRange;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.sstable.Block;
import dev.ebla.storage.sstable.SSTableStore;
import dev.ebla.storage.sstable.SliceCursor;
import dev.ebla.storage.vector.TypedRows;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in a sorted run, which is read one block of rows at a time. */
final class RunCursor {
  /** The blocks that follow; null after the last. */
  @FunctionalInterface
  interface Blocks {
    @Nullable TypedRows next() throws IOException;
  }

  private final Blocks blocks;
  private final int @Nullable [] order;
  private int rank;
  private int end;

  TypedRows block;

  /** The current row's position in {@link #block}. */
  int row;

  /** Over a part of one block, whose rows are in the given order. */
  RunCursor(TypedRows rows, int[] order, int from, int to) {
    this(rows, order, from, to, () -> null);
  }

  private RunCursor(TypedRows first, int @Nullable [] order, int from, int to, Blocks blocks) {
    this.block = first;
    this.order = order;
    this.blocks = blocks;
    rank = from;
    end = to;
    row = order == null || from == to ? from : order[from];
  }

  /** Over a scratch file, which has at least one row. */
  static RunCursor of(SSTableStore store, Slice run, TableSchema schema, List<Field.Column> columns)
      throws IOException {
    SliceCursor cursor = store.cursor(run, ColumnFilter.of(schema, Selection.NEWEST));
    cursor.seek(RowRange.ALL);
    return new RunCursor(
        rowsOf(cursor.block(), schema, columns),
        null,
        0,
        cursor.block().rows(),
        () -> {
          cursor.skipRows(cursor.block().rows());
          return cursor.row() == null ? null : rowsOf(cursor.block(), schema, columns);
        });
  }

  boolean hasRow() {
    return rank < end;
  }

  /** Moves on within the block. Returns false at its end. */
  boolean nextRow() {
    if (++rank == end) {
      return false;
    }
    row = order == null ? rank : order[rank];
    return true;
  }

  /** Returns false at the end of the run. */
  boolean nextBlock() throws IOException {
    TypedRows next = blocks.next();
    if (next != null) {
      block = next;
      rank = 0;
      row = 0;
      end = next.keys().count();
    }
    return next != null;
  }

  private static TypedRows rowsOf(Block block, TableSchema schema, List<Field.Column> columns)
      throws IOException {
    List<Values> values = new ArrayList<>();
    for (Field.Column column : columns) {
      int family = schema.family(column.family()).id();
      values.add(requireNonNull(block.newest(family, column.qualifier(), column.type())));
    }
    return new TypedRows(block.keys(), block.keyParts(), values);
  }
}
