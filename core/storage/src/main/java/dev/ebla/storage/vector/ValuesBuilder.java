package dev.ebla.storage.vector;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ValueCodec;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects {@link Values}. Byte strings go through a dictionary, which outlives {@link #clear},
 * until it is full or {@link #reviewDictionary} finds that it does not pay; from then on they are
 * kept as they are.
 */
public final class ValuesBuilder {
  private static final int CODE_BYTES = 2;
  private static final int[] NO_CODES = new int[0];

  private final int width;
  private final LongArrayList numbers = new LongArrayList();
  private final StringsBuilder strings = new StringsBuilder();
  private final Dictionary dictionary;
  private boolean coding;
  private boolean @Nullable [] nulls;
  private long clearedValues;
  private long clearedDictionaryBytes;
  private long nullsEverAdded;

  /**
   * @param width as in {@link Values}
   * @param dictionaryBytes the most that the dictionary may take; 0 for none
   */
  public ValuesBuilder(int width, int dictionaryBytes) {
    this.width = width;
    this.dictionary = new Dictionary(dictionaryBytes);
    this.coding = width == 0 && dictionaryBytes > 0;
  }

  public int count() {
    return width > 0 || coding ? numbers.size() : strings.count();
  }

  public void addNumber(long value) {
    numbers.add(value);
  }

  public void addRepeated(long value, int times) {
    numbers.size(numbers.size() + times);
    Arrays.fill(numbers.elements(), numbers.size() - times, numbers.size(), value);
  }

  public void addString(byte[] array, int offset, int length) {
    if (coding) {
      int code = dictionary.intern(array, offset, length);
      if (code != Dictionary.FULL) {
        numbers.add(code);
        return;
      }
      stopCoding();
    }
    strings.add(array, offset, length);
  }

  /** Adds a value as a cell holds it. */
  public void add(Bytes value) {
    add(value.sharedArray(), 0, value.size());
  }

  public void add(byte[] cell, int offset, int length) {
    if (width == 0) {
      addString(cell, offset, length);
    } else {
      ValueCodec.checkLength(length, width);
      addNumber(ByteReader.fixedAt(cell, offset, width));
    }
  }

  public void addNull() {
    int at = count();
    if (nulls == null || nulls.length <= at) {
      nulls = nulls == null ? new boolean[at + 64] : Arrays.copyOf(nulls, at * 2);
    }
    nulls[at] = true;
    nullsEverAdded++;
    if (width > 0 || coding) {
      numbers.add(0);
    } else {
      strings.endString();
    }
  }

  public void add(Values source, int i) {
    if (source.isNull(i)) {
      addNull();
    } else if (width > 0) {
      addNumber(source.numbers()[i]);
    } else {
      Strings from = source.strings();
      int at = source.stringIndex(i);
      addString(from.data(), from.offset(at), from.length(at));
    }
  }

  /** Adds the first {@code count} values, nulls included. */
  public void addAll(Values source, int count) {
    int done = 0;
    if (width > 0 && source.nulls() == null) {
      numbers.addElements(numbers.size(), source.numbers(), 0, count);
      done = count;
    } else if (coding && source.coded()) {
      done = addCodes(source, count);
    }
    for (int i = done; i < count; i++) {
      add(source, i);
    }
  }

  /** Returns the first position that was not added, for want of room in the dictionary. */
  private int addCodes(Values source, int count) {
    int[] translation = dictionary.translation(source.strings());
    for (int i = 0; i < count; i++) {
      if (source.isNull(i)) {
        addNull();
        continue;
      }
      int code = translate(source.strings(), (int) source.numbers()[i], translation);
      if (code == Dictionary.FULL) {
        return i;
      }
      numbers.add(code);
    }
    return count;
  }

  /** Adds the picked values from {@code from} up to {@code to}, leaving out the nulls. */
  public void gather(Values[] sources, Picks picks, int from, int to) {
    boolean byNumber = width > 0 || (coding && Arrays.stream(sources).allMatch(Values::coded));
    int done = byNumber ? gatherNumbers(sources, picks, from, to) : from;
    for (int i = done; i < to; i++) {
      Values values = sources[picks.sourceOf()[i]];
      if (!values.isNull(picks.rowOf()[i])) {
        add(values, picks.rowOf()[i]);
      }
    }
  }

  /**
   * Returns the first pick that was not added, for want of room in the dictionary. The picks lie
   * all over memory, so they are fetched in a loop of their own, where the cache misses overlap.
   */
  private int gatherNumbers(Values[] sources, Picks picks, int from, int to) {
    int[] source = picks.sourceOf();
    int[] row = picks.rowOf();
    long[] fetched = new long[to - from];
    for (int i = from; i < to; i++) {
      fetched[i - from] = sources[source[i]].numbers()[row[i]];
    }
    int[][] translations = new int[sources.length][];
    Arrays.setAll(
        translations, i -> coding ? dictionary.translation(sources[i].strings()) : NO_CODES);
    int kept = 0;
    int i = from;
    for (; i < to; i++) {
      Values values = sources[source[i]];
      if (!values.isNull(row[i])) {
        long number = fetched[i - from];
        if (coding) {
          number = translate(values.strings(), (int) number, translations[source[i]]);
          if (number == Dictionary.FULL) {
            break;
          }
        }
        fetched[kept++] = number;
      }
    }
    numbers.addElements(numbers.size(), fetched, 0, kept);
    return i;
  }

  private int translate(Strings theirs, int code, int[] translation) {
    if (translation[code] == 0) {
      translation[code] =
          dictionary.intern(theirs.data(), theirs.offset(code), theirs.length(code)) + 1;
    }
    return translation[code] - 1;
  }

  /** Gives the dictionary up if the values so far hardly repeat. */
  public void reviewDictionary() {
    long values = clearedValues + count() - nullsEverAdded;
    if (coding && values > 0 && !dictionary.looksWorthwhile(values)) {
      stopCoding();
    }
  }

  private void stopCoding() {
    Strings entries = dictionary.view();
    for (int i = 0; i < numbers.size(); i++) {
      if (nulls != null && i < nulls.length && nulls[i]) {
        strings.endString();
      } else {
        int code = (int) numbers.getLong(i);
        strings.add(entries.data(), entries.offset(code), entries.length(code));
      }
    }
    numbers.clear();
    coding = false;
  }

  /** Every string that has had a code. */
  public Strings dictionary() {
    return dictionary.view();
  }

  /** About what the values since {@link #clear} will take in a file, before compression. */
  public long storedBytes() {
    if (coding) {
      return (long) CODE_BYTES * numbers.size() + dictionary.bytes() - clearedDictionaryBytes;
    }
    return (long) width * numbers.size() + strings.bytes() + strings.count();
  }

  public long heapBytes() {
    return (long) Long.BYTES * count() + strings.bytes() + dictionary.heapBytes();
  }

  /** The values since {@link #clear}, not copied: valid until the next {@code clear}. */
  public Values view() {
    Values values;
    if (width > 0) {
      values = Values.ofNumbers(width, numbers.elements());
    } else if (coding) {
      values = Values.ofCodes(dictionary.view(), numbers.elements());
    } else {
      values = Values.ofStrings(strings.view());
    }
    return nulls == null ? values : values.withNulls(Arrays.copyOf(nulls, count()));
  }

  public void clear() {
    clearedValues += count();
    clearedDictionaryBytes = dictionary.bytes();
    numbers.clear();
    strings.clear();
    nulls = null;
  }
}
