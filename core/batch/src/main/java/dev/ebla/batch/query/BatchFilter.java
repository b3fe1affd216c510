package dev.ebla.batch.query;

import com.google.common.math.LongMath;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Tests batches of columns against a condition. One thread uses it at a time. */
abstract class BatchFilter {
  /** For each row, whether it passes. The caller may change the array. */
  abstract boolean[] test(Batch batch);

  /**
   * @param fields what the batches' columns are
   */
  static BatchFilter of(Condition condition, List<Field> fields) {
    if (condition instanceof Condition.Junction junction) {
      return new Joined(
          junction.all(), junction.terms().stream().map(term -> of(term, fields)).toList());
    }
    Condition.In test = (Condition.In) condition;
    int column = fields.indexOf(test.field());
    return test.field().type().width() > 0
        ? new OfNumbers(test, column)
        : new OfStrings(test, column);
  }

  private static final class Joined extends BatchFilter {
    private final boolean all;
    private final List<BatchFilter> terms;

    Joined(boolean all, List<BatchFilter> terms) {
      this.all = all;
      this.terms = terms;
    }

    @Override
    boolean[] test(Batch batch) {
      boolean[] passes = new boolean[batch.rows()];
      Arrays.fill(passes, all);
      for (BatchFilter term : terms) {
        boolean[] next = term.test(batch);
        for (int i = 0; i < passes.length; i++) {
          if (all) {
            passes[i] &= next[i];
          } else {
            passes[i] |= next[i];
          }
        }
      }
      return passes;
    }
  }

  private abstract static class OfColumn extends BatchFilter {
    final Condition.In test;
    private final int column;

    OfColumn(Condition.In test, int column) {
      this.test = test;
      this.column = column;
    }

    /** May leave anything at a null. */
    abstract void test(Values values, int offset, boolean[] passes);

    @Override
    boolean[] test(Batch batch) {
      Values values = batch.columns().get(column).values();
      int offset = batch.columns().get(column).offset();
      boolean[] passes = new boolean[batch.rows()];
      if (test.values().equals(RowSet.ALL)) {
        Arrays.fill(passes, true);
      } else {
        test(values, offset, passes);
      }
      boolean[] nulls = values.nulls();
      for (int i = 0; nulls != null && i < passes.length; i++) {
        passes[i] = nulls[offset + i] ? test.orNull() : passes[i];
      }
      return passes;
    }
  }

  private static final class OfNumbers extends OfColumn {
    /** The ranges' least and greatest key bits. */
    private final LongArrayList lows = new LongArrayList();

    private final LongArrayList highs = new LongArrayList();

    OfNumbers(Condition.In test, int column) {
      super(test, column);
      for (RowRange range : test.values().ranges()) {
        Bytes end = range.end();
        long low = range.start().isEmpty() ? Long.MIN_VALUE : Sortable.keyBitsOf(range.start());
        long high = end == null ? Long.MAX_VALUE : Sortable.keyBitsOf(end);
        int aboveLow = Sortable.isJustPast(range.start()) ? 1 : 0;
        int belowHigh = end == null || Sortable.isJustPast(end) ? 0 : 1;
        if (LongMath.saturatedSubtract(high, low) >= aboveLow + belowHigh) {
          lows.add(low + aboveLow);
          highs.add(high - belowHigh);
        }
      }
    }

    @Override
    void test(Values values, int offset, boolean[] passes) {
      ColumnType type = test.field().type();
      long[] numbers = values.numbers();
      if (lows.size() == 1 && !type.isFloatingPoint()) {
        long low = lows.getLong(0);
        long high = highs.getLong(0);
        for (int i = 0; i < passes.length; i++) {
          passes[i] = low <= numbers[offset + i] && numbers[offset + i] <= high;
        }
        return;
      }
      for (int i = 0; i < passes.length; i++) {
        long keyBits = type.toKeyBits(numbers[offset + i]);
        int found = Arrays.binarySearch(lows.elements(), 0, lows.size(), keyBits);
        passes[i] = found >= 0 || (found < -1 && keyBits <= highs.getLong(-found - 2));
      }
    }
  }

  /** Tests each entry of a dictionary once. */
  private static final class OfStrings extends OfColumn {
    private final CodeMemos verdicts = new CodeMemos();

    OfStrings(Condition.In test, int column) {
      super(test, column);
    }

    @Override
    void test(Values values, int offset, boolean[] passes) {
      IntUnaryOperator verdict = at -> holds(values.strings(), at) ? 1 : 0;
      int[] results = new int[passes.length];
      verdicts.apply(values, offset, results, () -> 0, verdict);
      for (int i = 0; i < passes.length; i++) {
        passes[i] = results[i] != 0;
      }
    }

    private boolean holds(Strings strings, int at) {
      return Sortable.contains(
          test.values(), strings.data(), strings.offset(at), strings.offset(at + 1));
    }
  }
}
