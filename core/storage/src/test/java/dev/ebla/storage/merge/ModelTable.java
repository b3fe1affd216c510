package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/** What a table should hold: a list of cells for each row, with no layers and no tombstones. */
final class ModelTable {
  private final TableSchema schema;
  private final TreeMap<Bytes, List<Cell>> rows = new TreeMap<>();
  private final TreeMap<Bytes, Long> lastWritten = new TreeMap<>();

  ModelTable(TableSchema schema) {
    this.schema = schema;
  }

  void apply(RowMutation mutation, long serverTime) {
    Bytes key = mutation.row();
    List<Cell> cells = rows.computeIfAbsent(key, k -> new ArrayList<>());
    for (Mutation change : mutation.mutations()) {
      if (change instanceof Mutation.SetCell set) {
        long time = set.timestamp() == Mutation.SERVER_TIME ? serverTime : set.timestamp();
        cells.removeIf(c -> isColumn(c, set.family(), set.qualifier()) && c.timestamp() == time);
        cells.add(new Cell(set.family(), set.qualifier(), time, set.value()));
        lastWritten.merge(key, time, Math::max);
      } else if (change instanceof Mutation.DeleteCells d) {
        cells.removeIf(
            c ->
                isColumn(c, d.family(), d.qualifier())
                    && d.from() <= c.timestamp()
                    && c.timestamp() < d.to());
      } else if (change instanceof Mutation.DeleteFamily d) {
        cells.removeIf(c -> c.family().equals(d.family()));
      } else {
        cells.clear();
        lastWritten.remove(key);
      }
    }
    if (mutation.upsert()) {
      lastWritten.merge(key, serverTime, Math::max);
    }
  }

  List<Row> scan(RowSet wanted, Selection selection, long now) {
    List<Row> found = new ArrayList<>();
    rows.forEach(
        (key, cells) -> {
          if (wanted.ranges().stream().anyMatch(range -> range.contains(key))) {
            List<Cell> visible = visible(cells, selection, now);
            if (schema.typed() == null ? !visible.isEmpty() : typedRowExists(key, now)) {
              found.add(new Row(key, visible));
            }
          }
        });
    return found;
  }

  private boolean typedRowExists(Bytes key, long now) {
    Long time = lastWritten.get(key);
    return time != null
        && schema.families().stream().anyMatch(f -> !f.rule().collects(0, time, now));
  }

  private List<Cell> visible(List<Cell> cells, Selection selection, long now) {
    cells.sort(
        Comparator.comparing((Cell c) -> schema.family(c.family()).id())
            .thenComparing(Cell::qualifier)
            .thenComparing(Cell::timestamp, Comparator.reverseOrder()));
    List<Cell> visible = new ArrayList<>();
    int newer = 0;
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      newer = i > 0 && isColumn(cells.get(i - 1), cell.family(), cell.qualifier()) ? newer + 1 : 0;
      if (isSelected(cell, selection)
          && newer < selection.versions()
          && !schema.family(cell.family()).rule().collects(newer, cell.timestamp(), now)) {
        visible.add(cell);
      }
    }
    return visible;
  }

  private static boolean isSelected(Cell cell, Selection selection) {
    return selection.columns().isEmpty()
        || selection.columns().stream()
            .anyMatch(
                c ->
                    isColumn(
                        cell,
                        c.family(),
                        c.qualifier() == null ? cell.qualifier() : c.qualifier()));
  }

  private static boolean isColumn(Cell cell, String family, Bytes qualifier) {
    return cell.family().equals(family) && cell.qualifier().equals(qualifier);
  }
}
