package dev.ebla.bulkload.input;

import static java.util.Objects.requireNonNull;

import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.storage.vector.ValuesBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects {@link Records} from a format that gives one whole record after another. */
public final class RecordsBuilder {
  private final List<@Nullable ColumnType> types;
  private final @Nullable ValuesBuilder[] columns;
  private final Map<Integer, String> problems = new HashMap<>();
  private final ByteWriter cell = new ByteWriter();
  private long taken;
  private int count;
  private long bytes;

  /**
   * @param types for each field, its type in the file; null if the file does not have it
   * @param before how many records of the file come before the first
   */
  public RecordsBuilder(List<@Nullable ColumnType> types, long before) {
    this.types = types;
    this.taken = before;
    columns = new ValuesBuilder[types.size()];
    for (int field = 0; field < columns.length; field++) {
      ColumnType type = types.get(field);
      columns[field] = type == null ? null : new ValuesBuilder(type.width(), 0);
    }
  }

  /** Where to write the next value, before {@link #add}. It is empty. */
  public ByteWriter cell() {
    cell.truncate(0);
    return cell;
  }

  public void add(int field) {
    requireNonNull(columns[field]).add(cell.array(), 0, cell.size());
    bytes += cell.size();
  }

  public void addNull(int field) {
    requireNonNull(columns[field]).addNull();
  }

  /** Marks the current record as bad. */
  public void reject(String problem) {
    problems.putIfAbsent(count, problem);
  }

  public void endRecord() {
    count++;
  }

  public boolean isFull() {
    return count >= Records.MOST || bytes >= Records.MOST_BYTES;
  }

  /** Forgets the records that were taken last. */
  public void clear() {
    Arrays.stream(columns).filter(Objects::nonNull).forEach(ValuesBuilder::clear);
    problems.clear();
    taken += count;
    count = 0;
    bytes = 0;
  }

  /** Null if there are none. */
  public @Nullable Records take() {
    if (count == 0) {
      return null;
    }
    long first = taken + 1;
    Records records = new Records(count, columns.length, record -> first + record);
    for (int field = 0; field < columns.length; field++) {
      ValuesBuilder column = columns[field];
      if (column != null) {
        records.set(field, column.view(), requireNonNull(types.get(field)));
      }
    }
    problems.forEach(records::reject);
    return records;
  }
}
