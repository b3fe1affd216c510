package dev.ebla.batch.load;

import dev.ebla.model.Limits;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.Salt;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.TypedRows;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Typed rows in any order, encoded into columns as they arrive, until there are enough to sort. */
public final class RowBuffer {
  public static final long DEFAULT_MEMORY = 64 << 20;

  private static final int DICTIONARY_BYTES = 16 << 20;
  private static final int ROWS_BETWEEN_REVIEWS = 4096;

  /** The sort's two arrays, a key's offset, and its terminators. */
  private static final int SORT_BYTES_PER_ROW = 32;

  private final TypedSchema schema;
  private final Field[] fields;
  private final ValuesBuilder[] builders;
  private final long memoryBytes;
  private int rows;
  private long stringBytesSinceCheck;
  private long keyBytes;
  private long heapBytes;

  /**
   * @param fields every key part, and the columns that the load writes
   */
  public RowBuffer(TypedSchema schema, List<Field> fields, long memoryBytes) {
    this.schema = schema;
    this.fields = fields.toArray(new Field[0]);
    this.builders =
        fields.stream()
            .map(field -> new ValuesBuilder(field.type().width(), DICTIONARY_BYTES))
            .toArray(ValuesBuilder[]::new);
    this.memoryBytes = memoryBytes;
  }

  /** Sets a fixed-width field of the current row to a value with these bits. */
  public void setBits(int field, long bits) {
    if (fields[field] instanceof Field.KeyPart part) {
      keyBytes += part.type().width();
      builders[field].addNumber(part.type().toKeyBits(bits));
    } else {
      builders[field].addNumber(bits);
    }
  }

  public void setBytes(int field, byte[] array, int offset, int length) {
    Limits.check("a value", length, Limits.VALUE_BYTES);
    stringBytesSinceCheck += length;
    keyBytes += fields[field] instanceof Field.KeyPart ? length : 0;
    builders[field].addString(array, offset, length);
  }

  public void setNull(int field) {
    if (fields[field] instanceof Field.KeyPart part) {
      throw new IllegalArgumentException("key column '" + part.name() + "' must not be null");
    }
    builders[field].addNull();
  }

  /** Ends a row, each of whose fields has been set once. Returns whether the buffer is full. */
  public boolean endRow() {
    rows++;
    if (rows % ROWS_BETWEEN_REVIEWS == 0 || stringBytesSinceCheck > memoryBytes / 16) {
      review();
    }
    return heapBytes >= memoryBytes;
  }

  /**
   * Adds whole rows, column by column. Returns whether the buffer is full.
   *
   * @param columns one for each field, with no null key part and no value above the limit
   */
  public boolean addRows(List<Values> columns, int count) {
    for (int field = 0; field < fields.length; field++) {
      Values values = columns.get(field);
      if (fields[field] instanceof Field.KeyPart && fields[field].type().isFloatingPoint()) {
        for (int row = 0; row < count; row++) {
          setBits(field, values.numbers()[row]);
        }
        continue;
      }
      builders[field].addAll(values, count);
      if (fields[field] instanceof Field.KeyPart) {
        keyBytes += (long) values.width() * count;
        for (int row = 0; values.width() == 0 && row < count; row++) {
          keyBytes += values.strings().length(values.stringIndex(row));
        }
      }
    }
    boolean due = rows / ROWS_BETWEEN_REVIEWS < (rows + count) / ROWS_BETWEEN_REVIEWS;
    rows += count;
    if (due) {
      review();
    }
    return measure() >= memoryBytes;
  }

  private void review() {
    stringBytesSinceCheck = 0;
    for (ValuesBuilder builder : builders) {
      builder.reviewDictionary();
    }
    heapBytes = measure();
  }

  private long measure() {
    long bytes = keyBytes + (long) SORT_BYTES_PER_ROW * rows;
    for (ValuesBuilder builder : builders) {
      bytes += builder.heapBytes();
    }
    return bytes;
  }

  /** Throws {@link IllegalArgumentException} if a key is too long, or two rows have the same. */
  public SortedRun sort() {
    return sort(Duplicates.FAIL);
  }

  public SortedRun sort(Duplicates duplicates) {
    Values[] parts = new Values[schema.key().size()];
    List<Values> columns = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < fields.length; i++) {
      bytes += builders[i].storedBytes();
      if (fields[i] instanceof Field.KeyPart part) {
        parts[part.position()] = builders[i].view();
      } else {
        columns.add(builders[i].view());
      }
    }
    List<Values> stored = salted(List.of(parts));
    Strings keys = TypedRows.keysOf(stored, rows);
    for (int row = 0; row < rows; row++) {
      Limits.checkRowKey(keys.length(row));
    }
    int[] order = KeySort.order(keys, stored.get(0), schema, duplicates);
    return new SortedRun(new TypedRows(keys, stored, columns), order, bytes);
  }

  /** The key's parts, behind the salt if there is one. */
  private List<Values> salted(List<Values> parts) {
    Salt salt = schema.salt();
    if (!salt.isPresent()) {
      return parts;
    }
    Strings hashed = TypedRows.keysOf(parts.subList(0, salt.parts()), rows);
    long[] keyBits = new long[rows];
    Arrays.setAll(
        keyBits,
        i -> Byte.MIN_VALUE + salt.bucketOf(hashed.data(), hashed.offset(i), hashed.length(i)));
    return Stream.concat(Stream.of(Values.ofNumbers(1, keyBits)), parts.stream()).toList();
  }
}
