package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.StorageOptions.BloomFilter;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a file that an open SSTable keeps in memory.
 *
 * @param byColumn whether a track's stripes are adjacent within a run, rather than a block's
 * @param dictionaries for each track, where its dictionary is
 */
record Index(
    boolean byColumn,
    boolean inMemory,
    BloomFilter bloomFilter,
    List<Track> tracks,
    List<Extent> dictionaries,
    Extent filters,
    List<BlockInfo> blocks) {

  /** The first block that may hold {@code key} or a later row. */
  int firstBlockFrom(Bytes key) {
    return firstBlock(block -> block.lastKey().compareTo(key) >= 0);
  }

  /** The first block with no row before {@code end}. */
  int firstBlockPast(@Nullable Bytes end) {
    return end == null ? blocks.size() : firstBlock(block -> block.firstKey().compareTo(end) >= 0);
  }

  /** Whether a block's first row began in the block before. */
  boolean continuesRow(int block) {
    return block > 0
        && block < blocks.size()
        && blocks.get(block).firstKey().equals(blocks.get(block - 1).lastKey());
  }

  private int firstBlock(Predicate<BlockInfo> reached) {
    int low = 0;
    int high = blocks.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (reached.test(blocks.get(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  void writeTo(ByteWriter out) {
    out.writeBoolean(byColumn).writeBoolean(inMemory).writeString(bloomFilter.name());
    out.writeVarint(tracks.size());
    tracks.forEach(track -> track.writeTo(out));
    dictionaries.forEach(dictionary -> dictionary.writeTo(out));
    filters.writeTo(out);
    out.writeVarint(blocks.size());
    blocks.forEach(block -> block.writeTo(out));
  }

  static Index readFrom(ByteReader in) {
    boolean byColumn = in.readBoolean();
    boolean inMemory = in.readBoolean();
    BloomFilter bloomFilter = BloomFilter.valueOf(in.readString());
    List<Track> tracks = in.readList(() -> Track.readFrom(in));
    List<Extent> dictionaries = tracks.stream().map(track -> Extent.readFrom(in)).toList();
    Extent filters = Extent.readFrom(in);
    List<BlockInfo> blocks = in.readList(() -> BlockInfo.readFrom(in, tracks.size()));
    return new Index(byColumn, inMemory, bloomFilter, tracks, dictionaries, filters, blocks);
  }
}
