package dev.ebla.model.schema;

/**
 * How a locality group's SSTables are written.
 *
 * @param blockBytes about the size of a block, the least that a lookup reads of each column
 * @param runBytes about the size of a run of blocks laid out column by column; 0 keeps each block
 *     in one piece, so that a lookup takes one read but a scan of a few columns moves them all
 */
public record StorageOptions(int blockBytes, int runBytes, Codec codec, boolean bloomFilter) {
  /** For serving whole rows. Tables of raw cells start with these. */
  public static final StorageOptions ROWS = new StorageOptions(64 << 10, 0, Codec.ZSTD, true);

  /** For scanning some of the columns. Typed tables start with these. */
  public static final StorageOptions COLUMNS = ROWS.withRunBytes(16 << 20);

  /** General compression, applied only to the stripes where it pays. */
  public enum Codec {
    NONE,
    LZ4,
    ZSTD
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
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter);
  }

  public StorageOptions withRunBytes(int runBytes) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter);
  }

  public StorageOptions withCodec(Codec codec) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter);
  }

  public StorageOptions withBloomFilter(boolean bloomFilter) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter);
  }
}
