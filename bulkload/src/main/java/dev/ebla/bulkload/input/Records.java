package dev.ebla.bulkload.input;

import com.google.common.collect.Iterables;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.vector.Values;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Some records, column by column: a column for each field that the load wants. */
public final class Records {
  public static final int MOST = 4096;

  /** Ends a batch of large records early. */
  public static final int MOST_BYTES = 1 << 20;

  /** Ends the message about a bad record. */
  public static final String REMEDY =
      "; nothing was loaded (--rejects FILE sets bad records aside)";

  /** A field's values, in the type that the file has them in. */
  public record Column(Values values, ColumnType type) {}

  private final int count;
  private final @Nullable Column[] columns;
  private final boolean[][] omitted;
  private final IntToLongFunction places;
  private final SortedMap<Integer, String> problems = new TreeMap<>();
  private IntFunction<@Nullable String> texts = record -> null;

  /**
   * @param places each record's line, or its number in the file, counted from 1
   */
  public Records(int count, int fields, IntToLongFunction places) {
    this.count = count;
    this.columns = new Column[fields];
    this.omitted = new boolean[fields][];
    this.places = places;
  }

  /** Where among the fields a file's column belongs; -1 if nowhere. */
  public static int positionOf(String column, List<Field> fields) {
    String folded = InputOptions.fold(column);
    return Iterables.indexOf(fields, field -> InputOptions.fold(field.name()).equals(folded));
  }

  public int count() {
    return count;
  }

  /** Null if the file has no such column. */
  public @Nullable Column column(int field) {
    return columns[field];
  }

  public void set(int field, Values values, ColumnType type) {
    columns[field] = new Column(values, type);
  }

  /** Says that a record, whose value is null, does not mention the field at all. */
  public void omit(int field, int record) {
    if (omitted[field] == null) {
      omitted[field] = new boolean[count];
    }
    omitted[field][record] = true;
  }

  /** Says that a field has its values from elsewhere, though the file has no such column. */
  public void supply(int field) {
    omitted[field] = new boolean[count];
  }

  public boolean omits(int field, int record) {
    return omitted[field] == null ? columns[field] == null : omitted[field][record];
  }

  /** Marks a record as bad. Its first problem is the one that is told. */
  public void reject(int record, String problem) {
    problems.putIfAbsent(record, problem);
  }

  public void reject(int record, String column, @Nullable String problem) {
    reject(record, "in column '" + column + "', " + problem);
  }

  public SortedMap<Integer, String> problems() {
    return problems;
  }

  public long place(int record) {
    return places.applyAsLong(record);
  }

  /** A record as its file has it; null if that is not text. */
  public @Nullable String text(int record) {
    return texts.apply(record);
  }

  public void setTexts(IntFunction<@Nullable String> newTexts) {
    texts = newTexts;
  }
}
