package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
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

  /** What the rules have collected by {@code serverTime} is gone for good. */
  void apply(RowMutation mutation, long serverTime) {
    Bytes key = mutation.row();
    List<Cell> cells = rows.computeIfAbsent(key, k -> new ArrayList<>());
    cells.retainAll(new HashSet<>(visible(cells, Selection.ALL_VERSIONS, serverTime)));
    for (Mutation change : mutation.mutations()) {
      if (change instanceof Mutation.SetCell set) {
        long time = set.timestamp() == Mutation.SERVER_TIME ? serverTime : set.timestamp();
        cells.removeIf(c -> isColumn(c, set.family(), set.qualifier()) && c.timestamp() == time);
        cells.add(new Cell(set.family(), set.qualifier(), time, set.value()));
        lastWritten.merge(key, time, Math::max);
      } else if (change instanceof Mutation.DeleteCells d) {
        cells.removeIf(c ->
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
    rows.forEach((key, cells) -> {
      if (wanted.ranges().stream().anyMatch(range -> range.contains(key))) {
        List<Cell> visible = visible(cells, selection, now);
        if (schema.typed() == null || selection.isFiltered()
            ? !visible.isEmpty()
            : typedRowExists(key, now)) {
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
    int taken = 0;
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      newer = i > 0 && cells.get(i - 1).sameColumn(cell) ? newer + 1 : 0;
      taken = newer == 0 ? 0 : taken;
      GcRule rule = schema.family(cell.family()).rule();
      if (isSelected(cell, selection)
          && selection.times().from() <= cell.timestamp()
          && cell.timestamp() < selection.times().to()
          && !isGarbage(rule, cells.subList(i - newer, i), cell.timestamp(), now)
          && taken++ < selection.versions()) {
        visible.add(cell);
      }
    }
    return visible;
  }

  private static boolean isGarbage(GcRule rule, List<Cell> newer, long time, long now) {
    if (rule instanceof GcRule.Union union) {
      return union.rules().stream().anyMatch(part -> isGarbage(part, newer, time, now));
    }
    if (rule instanceof GcRule.Intersection both) {
      return both.rules().stream().allMatch(part -> isGarbage(part, newer, time, now));
    }
    if (!(rule instanceof GcRule.Thinning thinning)) {
      return rule.collects(newer.size(), time, now);
    }
    for (GcRule.Thinning.Tier tier : thinning.tiers()) {
      if (tier.maxAge() == null || now - time <= tier.maxAge().toNanos() / 1000) {
        long span = tier.spacing() == null ? 1 : tier.spacing().toNanos() / 1000;
        return newer.stream().anyMatch(cell -> cell.timestamp() < time - time % span + span);
      }
    }
    return true;
  }

  private static boolean isSelected(Cell cell, Selection selection) {
    return selection.columns().isEmpty()
        || selection.columns().stream()
            .anyMatch(c ->
                isColumn(
                    cell, c.family(), c.qualifier() == null ? cell.qualifier() : c.qualifier()));
  }

  private static boolean isColumn(Cell cell, String family, Bytes qualifier) {
    return cell.family().equals(family) && cell.qualifier().equals(qualifier);
  }
}
