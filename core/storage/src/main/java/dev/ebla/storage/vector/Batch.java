package dev.ebla.storage.vector;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Some rows of a typed scan, column by column. It stays valid as the scan goes on. */
public record Batch(List<Column> columns, int rows) implements Serializable {

  /** The batch's row {@code i} is at position {@code offset + i} of {@code values}. */
  public record Column(Values values, int offset) implements Serializable {
    public Column skip(int rows) {
      return new Column(values, offset + rows);
    }
  }

  public static Batch of(List<Values> columns, int rows) {
    return new Batch(columns.stream().map(values -> new Column(values, 0)).toList(), rows);
  }

  /** The rows that are marked. Strings are not copied. */
  public Batch keep(boolean[] marks) {
    int[] kept = new int[rows];
    int count = 0;
    for (int row = 0; row < rows; row++) {
      kept[count] = row;
      count += marks[row] ? 1 : 0;
    }
    if (count == rows) {
      return this;
    }
    List<Values> selected = new ArrayList<>();
    for (Column column : columns) {
      int[] positions = new int[count];
      Arrays.setAll(positions, i -> column.offset() + kept[i]);
      selected.add(column.values().select(positions));
    }
    return of(selected, count);
  }

  public Batch skip(int count) {
    return new Batch(columns.stream().map(column -> column.skip(count)).toList(), rows - count);
  }
}
