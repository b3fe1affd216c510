package dev.ebla.model.schema;

/**
 * How a locality group's SSTables are written.
 *
 * @param blockBytes about the size of a block, the least that a lookup reads of each column
 * @param runBytes about the size of a run of blocks laid out column by column; 0 keeps each block
 *     in one piece, so that a lookup takes one read but a scan of a few columns moves them all
 * @param inMemory whether servers keep each file whole in memory from its first read on
 */
public record StorageOptions(
    int blockBytes, int runBytes, Codec codec, BloomFilter bloomFilter, boolean inMemory) {
  /** For serving whole rows. Tables of raw cells start with these. */
  public static final StorageOptions ROWS =
      new StorageOptions(64 << 10, 0, Codec.ZSTD, BloomFilter.ROW, false);

  /** For scanning some of the columns. Typed tables start with these. */
  public static final StorageOptions COLUMNS = ROWS.withRunBytes(16 << 20);

  /** General compression, applied only to the stripes where it pays. */
  public enum Codec {
    NONE,
    LZ4,
    ZSTD,
    /** Long matches across the whole block, then LZ4: for large blocks of similar large values. */
    TWO_PASS
  }

  /** What lets a get pass over an SSTable without reading it. */
  public enum BloomFilter {
    NONE,
    ROW,
    /** Also where the file has the row, but none of the columns that the get names. */
    ROW_AND_COLUMN
  }

  public StorageOptions {
    if (blockBytes < 64 || blockBytes > 16 << 20) {
      throw new IllegalArgumentException("a block takes 64 bytes to 16 MB, not " + blockBytes);
    }
    if (runBytes < 0 || runBytes > 256 << 20) {
      throw new IllegalArgumentException("a run takes 0 to 256 MB, not " + runBytes + " bytes");
    }
  }

  public StorageOptions withBlockBytes(int blockBytes) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withRunBytes(int runBytes) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withCodec(Codec codec) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withBloomFilter(BloomFilter bloomFilter) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withInMemory(boolean inMemory) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }
}
