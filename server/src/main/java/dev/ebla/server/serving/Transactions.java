package dev.ebla.server.serving;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Limits;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.protocol.Call;
import dev.ebla.server.tablet.Transaction.Outcome;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.merge.RowCursor;
import dev.ebla.storage.merge.TabletView;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What conditional writes, counters and appends decide, given their row. */
final class Transactions {
  private record Column(Family family, Bytes qualifier) {
    @Override
    public String toString() {
      return family.name() + ":" + qualifier;
    }
  }

  private static final Comparator<Column> ROW_ORDER =
      Comparator.comparingInt((Column column) -> column.family().id())
          .thenComparing(Column::qualifier);

  private Transactions() {}

  /** The result is whether the check held. */
  static Outcome<Boolean> checkAndMutate(TabletView tablet, Call.CheckAndMutate call)
      throws IOException {
    boolean found = firstCell(tablet, call.row(), call.check().selection()) != null;
    boolean holds = found == call.check().expectsCell();
    // A mistake in the branch not taken is refused now, not on the day that the check turns.
    RowEdit.of(tablet.schema(), holds ? call.otherwise() : call.ifHolds(), 0);
    return new Outcome<>(holds ? call.ifHolds() : call.otherwise(), holds);
  }

  /** The result is the new cells. One whose column is dated in the future replaces that cell. */
  static Outcome<Row> modify(TabletView tablet, ReadModifyWrite change) throws IOException {
    Map<Column, Cell> written = new TreeMap<>(ROW_ORDER);
    long bytes = 0;
    for (ReadModifyWrite.Rule rule : change.rules()) {
      Column column = new Column(tablet.schema().family(rule.family()), rule.qualifier());
      checkType(tablet.schema().typed(), rule);
      Cell old = written.get(column);
      if (old == null) {
        old =
            firstCell(
                tablet, change.row(), Selection.NEWEST.column(rule.family(), rule.qualifier()));
        bytes += old == null ? 0 : old.value().size();
        Limits.check("a row mutation", bytes, Limits.ROW_MUTATION_BYTES);
      }
      long timestamp = Math.max(tablet.nowMicros(), old == null ? 0 : old.timestamp());
      Bytes value = apply(rule, column, old == null ? null : old.value());
      written.put(column, new Cell(rule.family(), rule.qualifier(), timestamp, value));
    }
    RowMutation.Builder mutation = RowMutation.builder(change.row());
    for (Cell cell : written.values()) {
      mutation.set(cell.family(), cell.qualifier(), cell.timestamp(), cell.value());
    }
    return new Outcome<>(mutation.build(), new Row(change.row(), List.copyOf(written.values())));
  }

  private static Bytes apply(ReadModifyWrite.Rule rule, Column column, @Nullable Bytes old) {
    if (rule instanceof ReadModifyWrite.Append append) {
      return old == null ? append.suffix() : old.concat(append.suffix());
    }
    if (old != null && old.size() != Long.BYTES) {
      throw new IllegalArgumentException(
          "column '%s' is not a counter: its value has %d bytes, not 8"
              .formatted(column, old.size()));
    }
    long before = old == null ? 0 : old.toLong();
    long amount = ((ReadModifyWrite.Increment) rule).amount();
    try {
      return Bytes.ofLong(Math.addExact(before, amount));
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "counter '%s' is %d, and adding %d would overflow it".formatted(column, before, amount),
          e);
    }
  }

  private static void checkType(@Nullable TypedSchema typed, ReadModifyWrite.Rule rule) {
    if (typed == null) {
      return;
    }
    boolean counts = rule instanceof ReadModifyWrite.Increment;
    for (Field.Column column : typed.columns()) {
      if (column.qualifier().equals(rule.qualifier())
          && column.family().equals(rule.family())
          && (counts
              ? !column.type().equals(ColumnType.LONG)
              : column.type().javaType() != String.class
                  && column.type().javaType() != Bytes.class)) {
        throw new IllegalArgumentException(
            "column '%s' is a %s, but %s"
                .formatted(
                    column.name(),
                    column.type(),
                    counts ? "a counter is a LONG" : "an append needs a STRING or BINARY"));
      }
    }
  }

  /** Reads no further, however many versions the column has. */
  private static @Nullable Cell firstCell(TabletView tablet, Bytes row, Selection selection)
      throws IOException {
    RowCursor cursor = tablet.scan(row, selection);
    return cursor.nextRow() ? cursor.nextCell() : null;
  }
}
