package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.storage.encoding.Frames;
import dev.ebla.storage.vector.Strings;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/**
 * Fetches stripes for one cursor. The first read of a track takes the least that it can; later ones
 * read ahead, because HDFS is several times slower in small pieces.
 */
final class StripeReader {
  private static final int LONGEST_READ = 4 << 20;
  private static final int GROWTH = 16;

  record Window(Extent extent, byte[] bytes) {}

  final SSTable table;
  final BlockCache cache;

  /** By track if the file is laid out by column; if not, one for all. */
  private final Int2ObjectMap<Window> windows = new Int2ObjectOpenHashMap<>(2);

  private final Int2ObjectMap<Strings> dictionaries = new Int2ObjectOpenHashMap<>(2);
  private int firstBlock;
  private int endBlock;

  StripeReader(SSTable table, BlockCache cache) {
    this.table = table;
    this.cache = cache;
  }

  /** Nothing before {@code first}, or from {@code end} on, is read ahead. */
  void readWithin(int first, int end) {
    firstBlock = first;
    endBlock = end;
  }

  void pauseAt(Bytes key) {
    cache.keepReadAhead(table, key, Map.copyOf(windows));
  }

  void resumeAt(Bytes key) {
    windows.putAll(cache.takeReadAhead(table, key));
  }

  /**
   * @param detached whether the result is to be cached, and so must not hold on to a whole window
   */
  Stripe read(int block, StripeInfo info, boolean detached) throws IOException {
    Track track = table.index.tracks().get(info.track());
    int rows = table.index.blocks().get(block).rows();
    if (info.isInline()) {
      return table.decode(
          () -> Stripe.read(new ByteReader(info.inline().sharedArray()), track, rows));
    }
    Window window = windowOver(block, info);
    int offset = (int) (info.frame().offset() - window.extent().offset());
    int length = info.frame().length();
    boolean copy = detached && length < window.bytes().length * 0.9;
    byte[] bytes =
        copy ? Arrays.copyOfRange(window.bytes(), offset, offset + length) : window.bytes();
    return table.decode(
        () -> Stripe.read(Frames.read(bytes, copy ? 0 : offset, length), track, rows));
  }

  /** The same object for as long as this reader lives, whatever the cache evicts. */
  Strings dictionary(int track) throws IOException {
    Strings entries = dictionaries.get(track);
    if (entries == null) {
      boolean unused = table.index.dictionaries().get(track).length() == 0;
      entries = unused ? Strings.EMPTY : cache.dictionary(table, track);
      dictionaries.put(track, entries);
    }
    return entries;
  }

  private Window windowOver(int block, StripeInfo info) throws IOException {
    int key = table.index.byColumn() ? info.track() : 0;
    Window last = windows.get(key);
    if (last != null
        && last.extent().offset() <= info.frame().offset()
        && info.frame().end() <= last.extent().end()) {
      return last;
    }
    long wanted =
        last == null
            ? 0
            : Math.min(LONGEST_READ, (long) last.bytes().length * GROWTH + (256 << 10));
    Extent extent = pieceOf(block, info.track());
    int step = last != null && extent.offset() < last.extent().offset() ? -1 : 1;
    for (int next = block + step;
        firstBlock <= next && next < endBlock && extent.length() < wanted;
        next += step) {
      Extent more = pieceOf(next, info.track());
      if (more.length() == 0) {
        continue;
      }
      if (more.offset() != extent.end() && more.end() != extent.offset()) {
        break;
      }
      extent =
          new Extent(Math.min(extent.offset(), more.offset()), extent.length() + more.length());
    }
    Window window = new Window(extent, cache.read(table, extent));
    windows.put(key, window);
    return window;
  }

  /** What one read takes of a block: a track's stripe if laid out by column, or else all of it. */
  private Extent pieceOf(int block, int track) {
    long start = Long.MAX_VALUE;
    long end = 0;
    for (StripeInfo stripe : table.index.blocks().get(block).stripes()) {
      if (!stripe.isInline() && (stripe.track() == track || !table.index.byColumn())) {
        start = Math.min(start, stripe.frame().offset());
        end = Math.max(end, stripe.frame().end());
      }
    }
    return end == 0 ? Extent.NONE : new Extent(start, (int) (end - start));
  }
}
