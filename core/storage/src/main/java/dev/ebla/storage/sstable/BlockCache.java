package dev.ebla.storage.sstable;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.storage.encoding.ValuesCodec;
import dev.ebla.storage.vector.Strings;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decoded stripes, so that a hit costs no decoding. Dictionaries, Bloom filters and the files of
 * in-memory groups are kept apart, so that a stream of stripes cannot push out what every lookup
 * needs.
 */
final class BlockCache {
  /** The "track" of a typed block's keys, put together from their parts. */
  static final int WHOLE_KEYS = -1;

  private static final int FILTERS = -2;
  private static final int WHOLE_FILE = -3;
  private static final long SMALLEST_SIDE_CACHE =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  private record Key(long file, int block, int track) {}

  private record Pause(long file, Bytes key) {}

  private record Parts(
      Cache<Key, Stripe> stripes,
      Cache<Key, Strings> dictionaries,
      Cache<Key, byte[]> filtersAndFiles,
      Cache<Pause, Map<Integer, StripeReader.Window>> readAhead,
      long largestFile) {}

  private final Parts parts;
  private final boolean mayRead;

  BlockCache(long bytes) {
    this(
        new Parts(
            bounded(bytes, Stripe::heapBytes),
            bounded(Math.max(SMALLEST_SIDE_CACHE, bytes / 4), Strings::heapBytes),
            bounded(Math.max(SMALLEST_SIDE_CACHE, bytes / 4), array -> array.length),
            Caffeine.newBuilder()
                .executor(Runnable::run)
                .expireAfterWrite(Duration.ofSeconds(5))
                .maximumWeight(SMALLEST_SIDE_CACHE)
                .weigher(BlockCache::weightOf)
                .build(),
            Math.min(bytes / 8, 1 << 30)),
        true);
  }

  private BlockCache(Parts parts, boolean mayRead) {
    this.parts = parts;
    this.mayRead = mayRead;
  }

  private static <V> Cache<Key, V> bounded(long bytes, ToLongFunction<V> size) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(bytes)
        .weigher((Key key, V value) -> (int) size.applyAsLong(value))
        .build();
  }

  private static int weightOf(Pause pause, Map<Integer, StripeReader.Window> windows) {
    return Ints.saturatedCast(
        200
            + pause.key().size()
            + windows.values().stream().mapToLong(window -> window.extent().length()).sum());
  }

  /** Without this, each page of a scan would read again what the one before had read ahead. */
  void keepReadAhead(SSTable table, Bytes key, Map<Integer, StripeReader.Window> windows) {
    parts.readAhead().put(new Pause(table.id, key), windows);
  }

  Map<Integer, StripeReader.Window> takeReadAhead(SSTable table, Bytes key) {
    return Objects.requireNonNullElse(
        parts.readAhead().asMap().remove(new Pause(table.id, key)), Map.of());
  }

  BlockCache cachedOnly() {
    return new BlockCache(parts, false);
  }

  /** Every read of the file system comes after a call to this. */
  void beforeRead() {
    if (!mayRead) {
      throw new NotCachedException();
    }
  }

  /** Bytes of a file, from memory if its group asks for that and the file fits. */
  byte[] read(SSTable table, Extent extent) throws IOException {
    if (!table.index.inMemory()
        || table.length > parts.largestFile()
        || extent.end() > table.length) {
      beforeRead();
      return table.read(extent);
    }
    Key key = new Key(table.id, 0, WHOLE_FILE);
    byte[] file = parts.filtersAndFiles().getIfPresent(key);
    if (file == null) {
      beforeRead();
      file = table.read(new Extent(0, (int) table.length));
      parts.filtersAndFiles().put(key, file);
    }
    return Arrays.copyOfRange(file, (int) extent.offset(), (int) extent.end());
  }

  @Nullable Stripe stripe(SSTable table, int block, int track) {
    return parts.stripes().getIfPresent(new Key(table.id, block, track));
  }

  void put(SSTable table, int block, int track, Stripe stripe) {
    parts.stripes().put(new Key(table.id, block, track), stripe);
  }

  Strings dictionary(SSTable table, int track) throws IOException {
    Key key = new Key(table.id, 0, track);
    Strings entries = parts.dictionaries().getIfPresent(key);
    if (entries == null) {
      ByteReader in = table.payloadOf(read(table, table.index.dictionaries().get(track)));
      entries = table.decode(() -> ValuesCodec.read(in, 0, in.readCount()).strings());
      parts.dictionaries().put(key, entries);
    }
    return entries;
  }

  byte[] filters(SSTable table) throws IOException {
    Key key = new Key(table.id, 0, FILTERS);
    byte[] bits = parts.filtersAndFiles().getIfPresent(key);
    if (bits == null) {
      ByteReader in = table.payloadOf(read(table, table.index.filters()));
      bits = Arrays.copyOfRange(in.array(), in.position(), in.position() + in.remaining());
      parts.filtersAndFiles().put(key, bits);
    }
    return bits;
  }
}
