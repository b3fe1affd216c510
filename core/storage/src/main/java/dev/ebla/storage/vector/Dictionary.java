package dev.ebla.storage.vector;

import java.util.IdentityHashMap;

/** Gives each distinct byte string a code, in order of first appearance, up to a size. */
public final class Dictionary {
  static final int FULL = -1;

  private final int capacityBytes;
  private final StringsBuilder entries = new StringsBuilder();
  private final IdentityHashMap<Strings, int[]> translations = new IdentityHashMap<>();

  /** Open addressing. A slot holds the hash above the code plus one, and 0 when free. */
  private long[] slots = new long[64];

  public Dictionary(int capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /** The string's code, or {@link #FULL} if it is new and there is no room. */
  public int intern(byte[] array, int offset, int length) {
    int hash = (int) Words.hash(array, offset, length);
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot = slots[at]; slot != 0; slot = slots[at]) {
      int code = (int) slot - 1;
      if ((int) (slot >>> Integer.SIZE) == hash && entries.matches(code, array, offset, length)) {
        return code;
      }
      at = (at + 1) & mask;
    }
    if (bytes() + length > capacityBytes) {
      return FULL;
    }
    entries.add(array, offset, length);
    slots[at] = (long) hash << Integer.SIZE | entries.count();
    if (entries.count() * 2 > slots.length) {
      grow();
    }
    return entries.count() - 1;
  }

  /**
   * The caller's table from another dictionary's codes to this one's, plus one, with 0 for unknown.
   * It saves hashing a string for every row that has it.
   */
  int[] translation(Strings other) {
    return translations.computeIfAbsent(other, strings -> new int[strings.count()]);
  }

  /**
   * Whether so many values repeated often enough that all of the column's may fit. By the birthday
   * bound, n draws with h repeats come from about n² / 2h strings.
   */
  boolean looksWorthwhile(long values) {
    long repeats = values - entries.count();
    double averageBytes = (double) bytes() / Math.max(1, entries.count());
    double expectedEntries = (double) entries.count() * values / (2.0 * repeats);
    return repeats > 0 && expectedEntries * averageBytes <= capacityBytes;
  }

  long bytes() {
    return entries.bytes() + (long) Integer.BYTES * entries.count();
  }

  long heapBytes() {
    return bytes() + (long) Long.BYTES * slots.length;
  }

  Strings view() {
    return entries.view();
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 2];
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int at = (int) (slot >>> Integer.SIZE) & mask;
        while (slots[at] != 0) {
          at = (at + 1) & mask;
        }
        slots[at] = slot;
      }
    }
  }
}
