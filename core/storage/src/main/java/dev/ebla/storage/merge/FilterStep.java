package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One part of a running filter. It is given a row's cells a batch at a time, in order, and keeps
 * what it must know of the earlier batches.
 */
interface FilterStep {
  default void startRow(Bytes key) {}

  /** Changes neither its argument nor, later, its result. */
  List<Cell> apply(List<Cell> cells);

  /** True if no more of the row can pass. */
  default boolean isSpent() {
    return false;
  }

  /** Passes the cells that meet a test. */
  static FilterStep keeping(Predicate<Cell> test) {
    return cells -> {
      List<Cell> kept = new ArrayList<>();
      for (Cell cell : cells) {
        if (test.test(cell)) {
          kept.add(cell);
        }
      }
      return kept;
    };
  }

  static FilterStep changing(UnaryOperator<Cell> change) {
    return cells -> cells.stream().map(change).toList();
  }

  /** Passes all of a row or none, by its key. */
  final class ByKey implements FilterStep {
    private final Predicate<Bytes> test;
    private boolean passes;

    ByKey(Predicate<Bytes> test) {
      this.test = test;
    }

    @Override
    public void startRow(Bytes key) {
      passes = test.test(key);
    }

    @Override
    public List<Cell> apply(List<Cell> cells) {
      return passes ? cells : List.of();
    }

    @Override
    public boolean isSpent() {
      return !passes;
    }
  }

  /** Passes a row's cells from position {@code from} up to, not including, {@code to}. */
  final class ByPosition implements FilterStep {
    private final long from;
    private final long to;
    private long seen;

    ByPosition(long from, long to) {
      this.from = from;
      this.to = to;
    }

    @Override
    public void startRow(Bytes key) {
      seen = 0;
    }

    @Override
    public List<Cell> apply(List<Cell> cells) {
      int first = (int) Math.min(cells.size(), Math.max(0, from - seen));
      int end = (int) Math.min(cells.size(), Math.max(0, to - seen));
      seen += cells.size();
      return cells.subList(first, end);
    }

    @Override
    public boolean isSpent() {
      return seen >= to;
    }
  }

  /** Passes the first cells of each column. */
  final class ByVersion implements FilterStep {
    private final int count;
    private final FilterStep newest = keeping(this::isAmongNewest);
    private @Nullable Cell previous;
    private long newer;

    ByVersion(int count) {
      this.count = count;
    }

    @Override
    public void startRow(Bytes key) {
      previous = null;
    }

    @Override
    public List<Cell> apply(List<Cell> cells) {
      return newest.apply(cells);
    }

    private boolean isAmongNewest(Cell cell) {
      newer = previous != null && previous.sameColumn(cell) ? newer + 1 : 0;
      previous = cell;
      return newer < count;
    }
  }

  /** Gives each step what the one before it returns. */
  record InTurn(List<FilterStep> steps) implements FilterStep {
    @Override
    public List<Cell> apply(List<Cell> cells) {
      List<Cell> passed = cells;
      for (FilterStep step : steps) {
        passed = step.apply(passed);
      }
      return passed;
    }

    @Override
    public boolean isSpent() {
      for (FilterStep step : steps) {
        if (step.isSpent()) {
          return true;
        }
      }
      return false;
    }
  }
}
