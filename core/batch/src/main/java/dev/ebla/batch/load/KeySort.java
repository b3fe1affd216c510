package dev.ebla.batch.load;

import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.TypedRows;
import dev.ebla.storage.vector.Values;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Sorts typed keys eight bytes at a time, by radix, and looks further only where they tie. No typed
 * key is a prefix of another, so a tie that reaches a key's end is a duplicate.
 */
final class KeySort {
  /** Positions whose keys share their first {@code skip} bytes. */
  private record Tie(int from, int to, int skip) {}

  private static final long DROPPED = -1;

  private KeySort() {}

  /**
   * The keys' positions, in key order, without those that lose to a duplicate.
   *
   * @param first the keys' first part
   */
  static int[] order(Strings keys, Values first, TypedSchema schema, Duplicates duplicates) {
    long[] rows = new long[keys.count()];
    Deque<Tie> ties = new ArrayDeque<>();
    if (first.coded()) {
      dealByCode(first, schema, rows, ties);
    } else {
      Arrays.setAll(rows, i -> i);
      ties.push(new Tie(0, rows.length, 0));
    }
    long[] words = new long[rows.length];
    while (!ties.isEmpty()) {
      Tie tie = ties.pop();
      boolean sorted = true;
      for (int i = tie.from(); i < tie.to(); i++) {
        words[i] = keys.prefix((int) rows[i], tie.skip());
        sorted &= i == tie.from() || words[i - 1] <= words[i];
      }
      if (!sorted) {
        LongArrays.radixSort(words, rows, tie.from(), tie.to());
      }
      int start = tie.from();
      while (start < tie.to()) {
        int end = start + 1;
        while (end < tie.to() && words[end] == words[start]) {
          end++;
        }
        if (end - start > 1) {
          if (keys.length((int) rows[start]) > tie.skip() + Long.BYTES) {
            ties.push(new Tie(start, end, tie.skip() + Long.BYTES));
          } else if (duplicates == Duplicates.LAST) {
            Arrays.sort(rows, start, end);
            Arrays.fill(rows, start, end - 1, DROPPED);
          } else {
            throw new DuplicateKeyException(schema, keys.get((int) rows[start]));
          }
        }
        start = end;
      }
    }
    return Arrays.stream(rows).filter(row -> row != DROPPED).mapToInt(row -> (int) row).toArray();
  }

  /** Sorts a repetitive first part once for each distinct value, and the rows by counting. */
  private static void dealByCode(Values first, TypedSchema schema, long[] rows, Deque<Tie> ties) {
    Values distinct = Values.ofStrings(first.strings());
    Strings encoded = TypedRows.keysOf(List.of(distinct), first.strings().count());
    int[] next = new int[encoded.count()];
    for (int row = 0; row < rows.length; row++) {
      next[first.stringIndex(row)]++;
    }
    int from = 0;
    for (int code : order(encoded, distinct, schema, Duplicates.FAIL)) {
      int to = from + next[code];
      if (to - from > 1) {
        ties.push(new Tie(from, to, encoded.length(code)));
      }
      next[code] = from;
      from = to;
    }
    for (int row = 0; row < rows.length; row++) {
      rows[next[first.stringIndex(row)]++] = row;
    }
  }
}
