package dev.ebla.server.serving;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.RowPacker;
import dev.ebla.server.tablet.Reading;
import dev.ebla.server.tablet.Tablet;
import dev.ebla.server.tablet.TabletHost;
import dev.ebla.storage.merge.RowCursor;
import dev.ebla.storage.sstable.NotCachedException;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers gets: on the event loop from the scan cache or the block cache, or else on a thread. */
final class Gets {
  /** A larger row is left to a scan, which sends it in chunks as its client takes them. */
  private static final int LARGEST_REPLY_BYTES = 1 << 20;

  private final TabletHost host;
  private final SSTableStore cachedOnly;
  private final ScanCache cache;

  Gets(TabletHost host, long scanCacheBytes) {
    this.host = host;
    this.cachedOnly = host.store().cachedOnly();
    this.cache = new ScanCache(scanCacheBytes);
  }

  CompletableFuture<Bytes> run(Tablet tablet, Call.Get get, Bytes packed) {
    ScanCache.Key key = new ScanCache.Key(tablet.table().id(), packed);
    Bytes body = withoutWaiting(tablet, get, key);
    if (body != null) {
      return CompletableFuture.completedFuture(body);
    }
    return CompletableFuture.supplyAsync(
        () -> {
          try (Reading reading = tablet.read(get.row())) {
            return read(reading, get, key, host.store());
          }
        },
        host.readers());
  }

  /** A filter may take long even over cached blocks, so it never runs on the event loop. */
  private @Nullable Bytes withoutWaiting(Tablet tablet, Call.Get get, ScanCache.Key key) {
    try (Reading reading = tablet.read(get.row())) {
      Bytes known = cache.find(key, reading, get.row());
      return known != null || get.selection().isFiltered()
          ? known
          : read(reading, get, key, cachedOnly);
    } catch (NotCachedException e) {
      return null;
    }
  }

  private Bytes read(Reading reading, Call.Get get, ScanCache.Key key, SSTableStore store) {
    try {
      Reading.RowState state = reading.stateOf(get.row());
      RowCursor cursor = reading.view(store).scan(get.row(), get.selection());
      Bytes body = cursor.nextRow() ? pack(cursor) : Bytes.EMPTY;
      cache.keep(key, state, cursor.unchangedUntil(), body);
      return body;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Bytes pack(RowCursor row) throws IOException {
    RowPacker packer = new RowPacker();
    packer.startRow(row.row());
    for (Cell cell = row.nextCell(); cell != null; cell = row.nextCell()) {
      if (packer.size() + cell.value().size() > LARGEST_REPLY_BYTES) {
        return Call.Get.TOO_LARGE;
      }
      packer.add(cell);
    }
    return packer.take().toBytes();
  }
}
