package dev.ebla.storage.sstable;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.storage.vector.Strings;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decoded stripes, so that a hit costs no decoding, and apart from them the files' dictionaries and
 * Bloom filters, so that a stream of stripes cannot push out what every lookup needs.
 */
final class BlockCache {
  /** The "track" of a typed block's keys, put together from their parts. */
  static final int WHOLE_KEYS = -1;

  private static final long SMALLEST_SIDE_CACHE = 64 << 20;

  private record Key(long file, int block, int track) {}

  private final Cache<Key, Stripe> stripes;
  private final Cache<Key, Strings> dictionaries;
  private final Cache<Key, byte[]> filters;
  private final boolean mayRead;

  BlockCache(long bytes) {
    this(
        bounded(bytes, Stripe::heapBytes),
        bounded(Math.max(SMALLEST_SIDE_CACHE, bytes / 4), Strings::heapBytes),
        bounded(Math.max(SMALLEST_SIDE_CACHE, bytes / 4), array -> array.length),
        true);
  }

  private BlockCache(
      Cache<Key, Stripe> stripes,
      Cache<Key, Strings> dictionaries,
      Cache<Key, byte[]> filters,
      boolean mayRead) {
    this.stripes = stripes;
    this.dictionaries = dictionaries;
    this.filters = filters;
    this.mayRead = mayRead;
  }

  private static <V> Cache<Key, V> bounded(long bytes, ToLongFunction<V> size) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(bytes)
        .weigher((Key key, V value) -> (int) size.applyAsLong(value))
        .build();
  }

  BlockCache cachedOnly() {
    return new BlockCache(stripes, dictionaries, filters, false);
  }

  /** Every read of the file system comes after a call to this. */
  void beforeRead() {
    if (!mayRead) {
      throw new NotCachedException();
    }
  }

  @Nullable Stripe stripe(SSTable table, int block, int track) {
    return stripes.getIfPresent(new Key(table.id, block, track));
  }

  void put(SSTable table, int block, int track, Stripe stripe) {
    stripes.put(new Key(table.id, block, track), stripe);
  }

  Strings dictionary(SSTable table, int track) throws IOException {
    Key key = new Key(table.id, 0, track);
    Strings entries = dictionaries.getIfPresent(key);
    if (entries == null) {
      beforeRead();
      entries = table.readDictionary(track);
      dictionaries.put(key, entries);
    }
    return entries;
  }

  byte[] filters(SSTable table) throws IOException {
    Key key = new Key(table.id, 0, 0);
    byte[] bits = filters.getIfPresent(key);
    if (bits == null) {
      beforeRead();
      ByteReader in = table.readFrame(table.index.filters());
      bits = Arrays.copyOfRange(in.array(), in.position(), in.position() + in.remaining());
      filters.put(key, bits);
    }
    return bits;
  }
}
