package dev.ebla.batch.query;

import dev.ebla.model.schema.Field;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.Dictionary;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/** Numbers the distinct combinations of some columns' values, in order of first appearance. */
final class Groups {
  private static final int UNKNOWN = -1;

  private final List<Numbering> columns;
  private final List<Long2IntOpenHashMap> pairs = new ArrayList<>();
  private final List<ValuesBuilder> keys;
  private int count;

  /** With no columns there is one group, even of no rows. */
  Groups(List<Field> fields) {
    columns = fields.stream().map(field -> new Numbering()).toList();
    keys = fields.stream().map(field -> new ValuesBuilder(field.type().width(), 0)).toList();
    fields.stream().skip(1).forEach(field -> pairs.add(new Long2IntOpenHashMap()));
    count = fields.isEmpty() ? 1 : 0;
  }

  int count() {
    return count;
  }

  long bytes() {
    return 2 * keys.stream().mapToLong(ValuesBuilder::heapBytes).sum();
  }

  /** For each column, each group's value. */
  List<Values> keys() {
    return keys.stream().map(ValuesBuilder::view).toList();
  }

  /** Each row's group. The batch starts with the grouped columns. */
  int[] assign(Batch batch) {
    int[] groups = new int[batch.rows()];
    if (columns.isEmpty()) {
      return groups;
    }
    columns.get(0).number(batch.columns().get(0), groups);
    int known = columns.get(0).count;
    for (int column = 1; column < columns.size(); column++) {
      int[] next = new int[groups.length];
      columns.get(column).number(batch.columns().get(column), next);
      Long2IntOpenHashMap pair = pairs.get(column - 1);
      for (int i = 0; i < groups.length; i++) {
        long both = (long) groups[i] << Integer.SIZE | next[i];
        groups[i] = pair.getOrDefault(both, UNKNOWN);
        if (groups[i] == UNKNOWN) {
          groups[i] = pair.size();
          pair.put(both, groups[i]);
        }
      }
      known = pair.size();
    }
    for (int i = 0; count < known; i++) {
      if (groups[i] == count) {
        count++;
        for (int column = 0; column < keys.size(); column++) {
          Batch.Column source = batch.columns().get(column);
          keys.get(column).add(source.values(), source.offset() + i);
        }
      }
    }
    return groups;
  }

  /** Numbers one column's values. A string with a dictionary code is hashed only once. */
  private static final class Numbering {
    private final CodeMemos memos = new CodeMemos();
    private final Dictionary strings = new Dictionary(Integer.MAX_VALUE);
    private final Long2IntOpenHashMap numbers = new Long2IntOpenHashMap();
    private int ofNull = UNKNOWN;
    private int count;

    void number(Batch.Column column, int[] results) {
      Values values = column.values();
      if (values.width() == 0) {
        Strings from = values.strings();
        memos.apply(
            values,
            column.offset(),
            results,
            this::ofNull,
            at -> of(strings.intern(from.data(), from.offset(at), from.length(at))));
        return;
      }
      for (int i = 0; i < results.length; i++) {
        int at = column.offset() + i;
        results[i] = values.isNull(at) ? ofNull() : of(values.numbers()[at]);
      }
    }

    private int of(long value) {
      int number = numbers.getOrDefault(value, UNKNOWN);
      if (number == UNKNOWN) {
        number = count++;
        numbers.put(value, number);
      }
      return number;
    }

    private int ofNull() {
      if (ofNull == UNKNOWN) {
        ofNull = count++;
      }
      return ofNull;
    }
  }
}
