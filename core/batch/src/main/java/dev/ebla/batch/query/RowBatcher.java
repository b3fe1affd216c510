package dev.ebla.batch.query;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.ValuesBuilder;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers rows into batches, from a source that has them one by one. */
public final class RowBatcher {
  private static final int MAX_ROWS = 4096;
  private static final int MAX_BYTES = 8 << 20;

  private final List<Field> fields;
  private List<ValuesBuilder> builders = List.of();
  private int rows;
  private long bytes;

  public RowBatcher(List<Field> fields) {
    this.fields = fields;
    reset();
  }

  /** Each field's value, as a cell of its type would hold it. */
  public void add(Function<Field, @Nullable Bytes> row) {
    for (int i = 0; i < fields.size(); i++) {
      Bytes cell = row.apply(fields.get(i));
      if (cell == null) {
        builders.get(i).addNull();
      } else {
        builders.get(i).add(cell);
        bytes += cell.size();
      }
    }
    rows++;
  }

  /** As {@link #add}, with the values in the fields' order. */
  public void addAll(List<@Nullable Bytes> cells) {
    Iterator<@Nullable Bytes> next = cells.iterator();
    add(field -> next.next());
  }

  public boolean isFull() {
    return rows >= MAX_ROWS || bytes >= MAX_BYTES;
  }

  /** The rows since the last call; null if there are none. */
  public @Nullable Batch take() {
    Batch batch =
        rows == 0 ? null : Batch.of(builders.stream().map(ValuesBuilder::view).toList(), rows);
    reset();
    return batch;
  }

  private void reset() {
    builders = fields.stream().map(field -> new ValuesBuilder(field.type().width(), 0)).toList();
    rows = 0;
    bytes = 0;
  }
}
