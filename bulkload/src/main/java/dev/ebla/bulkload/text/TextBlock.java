package dev.ebla.bulkload.text;

import dev.ebla.bulkload.input.Records;
import it.unimi.dsi.fastutil.chars.CharArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.SortedMap;
import java.util.TreeMap;

/** Some records of text, with all their fields side by side in one array. */
final class TextBlock {
  /** What a field was in its file. */
  static final int NULL = 0;

  static final int FIELD = 1;
  static final int JSON_STRING = 2;
  static final int JSON_LITERAL = 3;
  static final int JSON_NESTED = 4;

  private static final int COLUMN = 0;
  private static final int KIND = 1;
  private static final int START = 2;
  private static final int END = 3;
  private static final int STRIDE = 4;
  private static final int MOST_FIELDS = 1 << 17;

  private final CharArrayList chars = new CharArrayList();
  private final IntArrayList fields = new IntArrayList();
  private final IntArrayList firstFields = IntArrayList.of(0);
  private final LongArrayList lines = new LongArrayList();
  final SortedMap<Integer, String> problems = new TreeMap<>();

  /** Copies text into {@link #chars}, and returns where it starts. */
  int append(char[] text, int from, int to) {
    chars.addElements(chars.size(), text, from, to - from);
    return chars.size() - (to - from);
  }

  /** Adds a field, whose text has been appended, to the current record. */
  void addField(int column, int kind, int start, int end) {
    fields.add(column);
    fields.add(kind);
    fields.add(start);
    fields.add(end);
  }

  void reject(String problem) {
    problems.putIfAbsent(records(), problem);
  }

  void endRecord(long line) {
    firstFields.add(fields.size() / STRIDE);
    lines.add(line);
  }

  void dropRecord() {
    fields.size(firstFields.topInt() * STRIDE);
    problems.remove(records());
  }

  boolean isFull() {
    return records() >= Records.MOST
        || chars.size() >= Records.MOST_BYTES
        || fields.size() >= MOST_FIELDS * STRIDE;
  }

  void clear() {
    chars.clear();
    fields.clear();
    firstFields.size(1);
    lines.clear();
    problems.clear();
  }

  int records() {
    return lines.size();
  }

  long line(int record) {
    return lines.getLong(record);
  }

  /** A record's fields are those from its first up to the next record's. */
  int firstField(int record) {
    return firstFields.getInt(record);
  }

  char[] chars() {
    return chars.elements();
  }

  int column(int field) {
    return fields.elements()[field * STRIDE + COLUMN];
  }

  int kind(int field) {
    return fields.elements()[field * STRIDE + KIND];
  }

  int start(int field) {
    return fields.elements()[field * STRIDE + START];
  }

  int end(int field) {
    return fields.elements()[field * STRIDE + END];
  }
}
