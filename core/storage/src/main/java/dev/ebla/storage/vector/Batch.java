package dev.ebla.storage.vector;

import java.util.List;

/** Some rows of a typed scan, column by column. It stays valid as the scan goes on. */
public record Batch(List<Column> columns, int rows) {

  /** The batch's row {@code i} is at position {@code offset + i} of {@code values}. */
  public record Column(Values values, int offset) {
    public Column skip(int rows) {
      return new Column(values, offset + rows);
    }
  }

  public Batch skip(int count) {
    return new Batch(columns.stream().map(column -> column.skip(count)).toList(), rows - count);
  }
}
