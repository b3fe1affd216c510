package dev.ebla.batch.query;

import com.google.common.math.LongMath;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import dev.ebla.storage.vector.ValuesBuilder;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One measure's partial result for each group. */
abstract class Accumulator {
  /** A result's bits, if it has a fixed width. */
  long[] numbers = new long[0];

  /** Whether the group has had a value. */
  boolean[] seen = new boolean[0];

  final ColumnType type;

  Accumulator(Measure measure) {
    type = measure.type();
  }

  static Accumulator of(Measure measure) {
    return switch (measure.kind()) {
      case COUNT -> new Count(measure);
      case SUM -> measure.type().isFloatingPoint() ? new FloatSum(measure) : new ExactSum(measure);
      case MIN, MAX ->
          measure.type().width() > 0 ? new NumberExtreme(measure) : new StringExtreme(measure);
    };
  }

  /** Adds the value at {@code offset + i} to group {@code groups[i]}. */
  abstract void add(Values values, int offset, int[] groups);

  void grow(int groups) {
    numbers = LongArrays.grow(numbers, groups);
    seen = BooleanArrays.grow(seen, groups);
  }

  /** The heap taken beyond a few bytes for each group. */
  long extraBytes() {
    return 0;
  }

  Values results(int groups) {
    boolean[] nulls = new boolean[groups];
    for (int group = 0; group < groups; group++) {
      nulls[group] = !seen[group];
    }
    return Values.ofNumbers(type.width(), numbers).withNulls(nulls);
  }

  private static final class Count extends Accumulator {
    Count(Measure measure) {
      super(measure);
    }

    @Override
    void add(Values values, int offset, int[] groups) {
      boolean[] nulls = values.nulls();
      if (nulls == null && numbers.length == 1) {
        numbers[0] += groups.length;
        return;
      }
      for (int i = 0; i < groups.length; i++) {
        numbers[groups[i]] += nulls != null && nulls[offset + i] ? 0 : 1;
      }
    }

    @Override
    Values results(int groups) {
      return Values.ofNumbers(Long.BYTES, numbers);
    }
  }

  /**
   * A sum that would outgrow its type is set aside as a partial result of its own, so it is the
   * engine that decides whether the total wraps, fails or is null.
   */
  static final class ExactSum extends Accumulator {
    final IntArrayList spilledGroups = new IntArrayList();
    final LongArrayList spilledSums = new LongArrayList();
    private final long greatest;
    private final long least;

    private ExactSum(Measure measure) {
      super(measure);
      greatest = type.precision() == 0 ? Long.MAX_VALUE : LongMath.pow(10, type.precision()) - 1;
      least = type.precision() == 0 ? Long.MIN_VALUE : -greatest;
    }

    @Override
    void add(Values values, int offset, int[] groups) {
      boolean[] nulls = values.nulls();
      long[] terms = values.numbers();
      for (int i = 0; i < groups.length; i++) {
        if (nulls == null || !nulls[offset + i]) {
          int group = groups[i];
          long term = terms[offset + i];
          long before = numbers[group];
          long sum = before + term;
          if (((before ^ sum) & (term ^ sum)) < 0 || sum > greatest || sum < least) {
            spilledGroups.add(group);
            spilledSums.add(before);
            sum = term;
          }
          numbers[group] = sum;
          seen[group] = true;
        }
      }
    }

    @Override
    long extraBytes() {
      return 64L * spilledSums.size();
    }
  }

  private static final class FloatSum extends Accumulator {
    FloatSum(Measure measure) {
      super(measure);
    }

    @Override
    void add(Values values, int offset, int[] groups) {
      boolean single = values.width() == Float.BYTES;
      for (int i = 0; i < groups.length; i++) {
        if (!values.isNull(offset + i)) {
          long bits = values.numbers()[offset + i];
          double term = single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
          numbers[groups[i]] =
              Double.doubleToRawLongBits(Double.longBitsToDouble(numbers[groups[i]]) + term);
          seen[groups[i]] = true;
        }
      }
    }
  }

  private static final class NumberExtreme extends Accumulator {
    /** Turns key bits round for a minimum, so that the greatest always wins. */
    private final long flip;

    private long[] ranks = new long[0];

    NumberExtreme(Measure measure) {
      super(measure);
      flip = measure.kind() == Measure.Kind.MIN ? -1 : 0;
    }

    @Override
    void grow(int groups) {
      super.grow(groups);
      ranks = LongArrays.grow(ranks, groups);
    }

    @Override
    void add(Values values, int offset, int[] groups) {
      boolean floating = type.isFloatingPoint();
      for (int i = 0; i < groups.length; i++) {
        long bits = values.numbers()[offset + i];
        long rank = (floating ? type.toKeyBits(bits) : bits) ^ flip;
        int group = groups[i];
        if ((rank > ranks[group] || !seen[group]) && !values.isNull(offset + i)) {
          ranks[group] = rank;
          numbers[group] = bits;
          seen[group] = true;
        }
      }
    }
  }

  private static final class StringExtreme extends Accumulator {
    private final int better;

    private final List<byte @Nullable []> best = new ArrayList<>();
    private long bytes;

    StringExtreme(Measure measure) {
      super(measure);
      better = measure.kind() == Measure.Kind.MIN ? -1 : 1;
    }

    @Override
    void grow(int groups) {
      best.addAll(Collections.nCopies(groups - best.size(), null));
    }

    @Override
    void add(Values values, int offset, int[] groups) {
      Strings strings = values.strings();
      for (int i = 0; i < groups.length; i++) {
        if (!values.isNull(offset + i)) {
          int at = values.stringIndex(offset + i);
          byte[] old = best.get(groups[i]);
          if (old == null || beats(strings, at, old)) {
            bytes += strings.length(at) - (old == null ? 0 : old.length);
            best.set(groups[i], strings.get(at).sharedArray());
          }
        }
      }
    }

    private boolean beats(Strings strings, int at, byte[] old) {
      int order =
          Arrays.compareUnsigned(
              strings.data(), strings.offset(at), strings.offset(at + 1), old, 0, old.length);
      return Integer.signum(order) == better;
    }

    @Override
    long extraBytes() {
      return bytes;
    }

    @Override
    Values results(int groups) {
      ValuesBuilder results = new ValuesBuilder(0, 0);
      for (byte[] value : best) {
        if (value == null) {
          results.addNull();
        } else {
          results.addString(value, 0, value.length);
        }
      }
      return results.view();
    }
  }
}
