package dev.ebla.batch.query;

import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.Values;
import java.util.IdentityHashMap;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/** Remembers a function of a column's strings by their codes, for the last few dictionaries. */
final class CodeMemos {
  /** A scan alternates between its layers' dictionaries. */
  private static final int DICTIONARIES = 8;

  /** For each code, the result plus one, or 0 if it is not known yet. */
  private final IdentityHashMap<Strings, int[]> memos = new IdentityHashMap<>();

  /**
   * Fills {@code results} with a number, not negative, for each value from {@code offset} on.
   *
   * @param ofString takes a position in the values' strings
   */
  void apply(
      Values values, int offset, int[] results, IntSupplier ofNull, IntUnaryOperator ofString) {
    boolean[] nulls = values.nulls();
    if (!values.coded()) {
      for (int i = 0; i < results.length; i++) {
        results[i] =
            values.isNull(offset + i) ? ofNull.getAsInt() : ofString.applyAsInt(offset + i);
      }
      return;
    }
    if (memos.size() > DICTIONARIES) {
      memos.clear();
    }
    int[] memo = memos.computeIfAbsent(values.strings(), strings -> new int[strings.count()]);
    long[] codes = values.numbers();
    for (int i = 0; i < results.length; i++) {
      if (nulls != null && nulls[offset + i]) {
        results[i] = ofNull.getAsInt();
      } else {
        int code = (int) codes[offset + i];
        if (memo[code] == 0) {
          memo[code] = ofString.applyAsInt(code) + 1;
        }
        results[i] = memo[code] - 1;
      }
    }
  }
}
