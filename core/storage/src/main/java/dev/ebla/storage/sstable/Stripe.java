package dev.ebla.storage.sstable;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.storage.encoding.Ints;
import dev.ebla.storage.encoding.ValuesCodec;
import dev.ebla.storage.vector.Values;
import org.jspecify.annotations.Nullable;

/**
 * One track's part of a block, decoded.
 *
 * <pre>
 * ints     for each row: twice its number of cells, plus 1 if it erases the column in older layers
 * values   for each of the track's vectors: one value for each cell
 * </pre>
 *
 * @param starts the position of each row's first cell; null if every row has just one
 * @param erased null if no row erases
 */
record Stripe(int @Nullable [] starts, boolean @Nullable [] erased, Values[] vectors) {
  static final int ERASES = 1;
  static final int ONE_CELL = 2;

  private static final int MAX_CELLS = 1 << 24;

  static Stripe read(ByteReader in, Track track, int rows) {
    int[] starts = null;
    boolean[] erased = null;
    if (!Ints.skipConstant(in, ONE_CELL)) {
      long[] states = Ints.read(in, rows);
      starts = new int[rows + 1];
      erased = new boolean[rows];
      for (int row = 0; row < rows; row++) {
        long end = starts[row] + (states[row] >>> 1);
        if (end < 0 || end > MAX_CELLS) {
          throw new CorruptDataException("a stripe claims " + end + " cells");
        }
        starts[row + 1] = (int) end;
        erased[row] = (states[row] & ERASES) != 0;
      }
    }
    Values[] vectors = new Values[track.kind().vectors];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = ValuesCodec.read(in, track.width(i), starts == null ? rows : starts[rows]);
    }
    return new Stripe(starts, erased, vectors);
  }

  /** The position of a row's first cell, which is also the end of the row before. */
  int start(int row) {
    return starts == null ? row : starts[row];
  }

  boolean erases(int row) {
    return erased != null && erased[row];
  }

  long number(int vector, int cell) {
    return vectors[vector].numbers()[cell];
  }

  long heapBytes() {
    long bytes = 200 + (starts == null ? 0 : 5L * starts.length);
    for (Values vector : vectors) {
      bytes += Ints.heapBytes(vector.numbers()) + vector.strings().heapBytes();
    }
    return bytes;
  }
}
