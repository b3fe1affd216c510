package dev.ebla.storage.sstable;

import dev.ebla.model.codec.ByteWriter;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;

/**
 * A Bloom filter of row keys for each block, wrong about once in a hundred. Filters by block need
 * no row count in advance, and a probe stays within a few cache lines.
 */
final class BloomFilters {
  private static final int BITS_PER_KEY = 10;
  private static final int PROBES = 6;

  private BloomFilters() {}

  static void append(ByteWriter out, LongList hashes) {
    int bytes = (hashes.size() * BITS_PER_KEY + 7) / Byte.SIZE;
    int start = out.extend(bytes);
    byte[] array = out.array();
    Arrays.fill(array, start, start + bytes, (byte) 0);
    for (int i = 0; i < hashes.size(); i++) {
      long hash = hashes.getLong(i);
      for (int probe = 0; probe < PROBES; probe++) {
        int bit = bitOf(hash, probe, bytes);
        array[start + (bit >>> 3)] |= (byte) (1 << (bit & 7));
      }
    }
  }

  static boolean mayContain(byte[] array, int start, int end, long hash) {
    for (int probe = 0; probe < PROBES; probe++) {
      int bit = bitOf(hash, probe, end - start);
      if ((array[start + (bit >>> 3)] & (1 << (bit & 7))) == 0) {
        return false;
      }
    }
    return true;
  }

  private static int bitOf(long hash, int probe, int bytes) {
    long mixed = (hash + probe * (hash >>> Integer.SIZE)) & 0xFFFF_FFFFL;
    return (int) ((mixed * bytes * Byte.SIZE) >>> Integer.SIZE);
  }
}
