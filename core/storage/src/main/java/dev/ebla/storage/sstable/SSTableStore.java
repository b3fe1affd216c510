package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.entry.ColumnFilter;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/** The SSTables under one root folder: their open files, and the cache of their blocks. */
public final class SSTableStore implements Closeable {
  private final FileSystem fs;
  private final Path root;
  private final BlockCache cache;
  private final Map<String, SSTable> open;

  /**
   * @param cacheBytes the heap for decoded stripes. Dictionaries and Bloom filters may each take a
   *     quarter as much again, and at least 64 MB.
   */
  public SSTableStore(FileSystem fs, Path root, long cacheBytes) {
    this(fs, root, new BlockCache(cacheBytes), new ConcurrentHashMap<>());
  }

  private SSTableStore(FileSystem fs, Path root, BlockCache cache, Map<String, SSTable> open) {
    this.fs = fs;
    this.root = root;
    this.cache = cache;
    this.open = open;
  }

  /** This store for a thread that must not block: it throws {@link NotCachedException} instead. */
  public SSTableStore cachedOnly() {
    return new SSTableStore(fs, root, cache.cachedOnly(), open);
  }

  SSTableOutput create(NewFile target, TableSchema schema, LocalityGroup group) throws IOException {
    return new SSTableOutput(fs, root, target, schema, group);
  }

  /** The file is opened only once the cursor seeks into the slice. */
  public SliceCursor cursor(Slice slice, ColumnFilter filter) {
    return new SliceCursor(this, slice, filter);
  }

  /** About the stored bytes of the stack's rows. */
  public long bytesIn(SliceStack stack) throws IOException {
    return bytesIn(stack, RowSet.ALL);
  }

  /** The stored bytes of the stack's blocks that could hold any of the rows. */
  public long bytesIn(SliceStack stack, RowSet rows) throws IOException {
    return blocksIn(stack).stream()
        .filter(block -> rows.hasAnyBetween(block.firstKey(), block.lastKey()))
        .mapToLong(BlockInfo::storedBytes)
        .sum();
  }

  /**
   * Keys strictly inside {@code range} that cut its rows into even pieces of at most about a size.
   */
  public List<Bytes> splitKeys(SliceStack stack, RowRange range, long bytesPerPiece)
      throws IOException {
    List<BlockInfo> blocks = blocksIn(stack.clip(range));
    blocks.sort(Comparator.comparing(BlockInfo::firstKey));
    long total = blocks.stream().mapToLong(BlockInfo::storedBytes).sum();
    double even = total / Math.ceil((double) total / bytesPerPiece);
    List<Bytes> keys = new ArrayList<>();
    Bytes last = range.start();
    long before = 0;
    for (BlockInfo block : blocks) {
      if (before >= even * (keys.size() + 1) && block.firstKey().compareTo(last) > 0) {
        last = block.firstKey();
        keys.add(last);
      }
      before += block.storedBytes();
    }
    return keys;
  }

  /** Closes a file, which no cursor may be using any more. */
  public void evict(String file) {
    IOUtils.closeStream(open.remove(file));
  }

  /** Closes every file, but not the file system. */
  @Override
  public void close() {
    open.keySet().forEach(this::evict);
  }

  StripeReader reader(Slice slice) throws IOException {
    return new StripeReader(table(slice), cache);
  }

  private List<BlockInfo> blocksIn(SliceStack stack) throws IOException {
    List<BlockInfo> blocks = new ArrayList<>();
    for (Slice slice : stack.slices()) {
      Index index = table(slice).index;
      int end = index.firstBlockPast(slice.range().end());
      int first = Math.min(end, index.firstBlockFrom(slice.range().start()));
      blocks.addAll(index.blocks().subList(first, end));
    }
    return blocks;
  }

  SSTable table(Slice slice) throws IOException {
    SSTable table = open.get(slice.file());
    if (table != null) {
      return table;
    }
    cache.beforeRead();
    SSTable opened = SSTable.open(fs, new Path(root, slice.file()), slice.fileBytes());
    SSTable raced = open.putIfAbsent(slice.file(), opened);
    if (raced == null) {
      return opened;
    }
    opened.close();
    return raced;
  }
}
