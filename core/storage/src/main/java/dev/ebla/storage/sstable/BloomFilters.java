package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.StorageOptions.BloomFilter;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.vector.Words;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/**
 * A Bloom filter for each block, wrong about once in a hundred. Filters by block need no row count
 * in advance, and a probe stays within a few cache lines.
 */
record BloomFilters(Index index, byte[] bits) {
  private static final int BITS_PER_KEY = 10;
  private static final int PROBES = 6;

  /** Whether a block may have anything that a read of one row wants. */
  boolean mayContain(int block, Bytes row, ColumnFilter wanted) {
    long rowHash = Words.hash(row.sharedArray(), 0, row.size());
    return mayContain(block, rowHash)
        && (index.bloomFilter() != BloomFilter.ROW_AND_COLUMN
            || wanted.mayWantAny(
                (family, qualifier) -> mayContain(block, columnHash(rowHash, family, qualifier))));
  }

  private boolean mayContain(int block, long hash) {
    int start = block == 0 ? 0 : index.blocks().get(block - 1).filterEnd();
    int bytes = index.blocks().get(block).filterEnd() - start;
    for (int probe = 0; probe < PROBES; probe++) {
      int bit = bitOf(hash, probe, bytes);
      if ((bits[start + (bit >>> 3)] & (1 << (bit & 7))) == 0) {
        return false;
      }
    }
    return true;
  }

  private static long columnHash(long rowHash, int family, Bytes qualifier) {
    ByteWriter key =
        new ByteWriter().writeFixed(rowHash, Long.BYTES).writeVarint(family).writeBytes(qualifier);
    return Words.hash(key.array(), 0, key.size());
  }

  private static int bitOf(long hash, int probe, int bytes) {
    long mixed = (hash + probe * (hash >>> Integer.SIZE)) & 0xFFFF_FFFFL;
    return (int) ((mixed * bytes * Byte.SIZE) >>> Integer.SIZE);
  }

  /** Collects one block's rows and columns at a time. */
  static final class Builder {
    private final BloomFilter kind;
    private final LongArrayList hashes = new LongArrayList();
    private long rowHash;

    Builder(BloomFilter kind) {
      this.kind = kind;
    }

    void addRow(byte[] array, int offset, int length) {
      if (kind != BloomFilter.NONE) {
        rowHash = Words.hash(array, offset, length);
        hashes.add(rowHash);
      }
    }

    void addColumn(int family, Bytes qualifier) {
      if (kind == BloomFilter.ROW_AND_COLUMN) {
        long hash = columnHash(rowHash, family, qualifier);
        if (hash != hashes.topLong()) {
          hashes.add(hash);
        }
      }
    }

    /** Appends the block's filter. */
    void finish(ByteWriter out) {
      int bytes = (hashes.size() * BITS_PER_KEY + 7) / Byte.SIZE;
      int start = out.extend(bytes);
      byte[] array = out.array();
      Arrays.fill(array, start, start + bytes, (byte) 0);
      for (int i = 0; i < hashes.size(); i++) {
        for (int probe = 0; probe < PROBES; probe++) {
          int bit = bitOf(hashes.getLong(i), probe, bytes);
          array[start + (bit >>> 3)] |= (byte) (1 << (bit & 7));
        }
      }
      hashes.clear();
    }
  }
}
