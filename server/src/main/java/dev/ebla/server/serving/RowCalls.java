package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.RowPacker;
import dev.ebla.server.tablet.Reading;
import dev.ebla.server.tablet.Tablet;
import dev.ebla.server.tablet.TabletHost;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.NotCachedException;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Carries out single-row calls. It runs on an event loop, and hands on whatever needs I/O. */
final class RowCalls {
  private static final Bytes APPLIED = new ByteWriter().writeBoolean(true).toBytes();
  private static final Bytes NOT_APPLIED = new ByteWriter().writeBoolean(false).toBytes();
  private static final int LARGEST_ROW_BYTES = 192 << 20;

  private final TabletHost host;
  private final Tablets tablets;
  private final long memtableLimit;
  private final SSTableStore cachedOnly;

  RowCalls(TabletHost host, Tablets tablets, long memtableLimit) {
    this.host = host;
    this.tablets = tablets;
    this.memtableLimit = memtableLimit;
    this.cachedOnly = host.store().cachedOnly();
  }

  /** The body of the reply. A failure may be thrown or be the future's. */
  CompletableFuture<Bytes> run(long tableId, Call call) {
    Tablet tablet = tablets.holding(tableId, call.row()).tablet();
    if (call instanceof Call.Get get) {
      try {
        return CompletableFuture.completedFuture(get(tablet, get, cachedOnly));
      } catch (NotCachedException e) {
        return CompletableFuture.supplyAsync(() -> get(tablet, get, host.store()), host.readers());
      }
    }
    checkMemory(tableId);
    if (call instanceof Call.MutateIf conditional) {
      return tablet
          .write(conditional.mutation(), view -> matches(view, conditional))
          .thenApply(applied -> applied ? APPLIED : NOT_APPLIED);
    }
    return tablet.write(((Call.Mutate) call).mutation(), null).thenApply(applied -> Bytes.EMPTY);
  }

  /** METADATA is exempt: the flushes that free memory have to write to it. */
  private void checkMemory(long tableId) {
    if (host.memtableBytes().get() + host.log().waitingBytes() > memtableLimit
        && !MetadataRows.isSystem(tableId)) {
      throw new EblaException(
          Code.BUSY, host.server().address() + " takes no writes until it has flushed");
    }
  }

  private static boolean matches(TabletView view, Call.MutateIf call) throws IOException {
    Optional<Bytes> value =
        view.get(call.row(), Selection.NEWEST.column(call.family(), call.qualifier()))
            .flatMap(row -> row.value(call.family(), call.qualifier()));
    return value.equals(Optional.ofNullable(call.expected()));
  }

  private static Bytes get(Tablet tablet, Call.Get get, SSTableStore store) {
    try (Reading reading = tablet.read(get.row())) {
      Optional<Row> row = reading.view(store).get(get.row(), get.selection());
      if (row.isEmpty()) {
        return Bytes.EMPTY;
      }
      RowPacker packer = new RowPacker();
      packer.startRow(get.row());
      for (Cell cell : row.get().cells()) {
        packer.add(cell);
        if (packer.size() > LARGEST_ROW_BYTES) {
          throw new IllegalArgumentException(
              "row '%s' is above the %d MB that a get returns; scan it, or select fewer cells"
                  .formatted(get.row(), LARGEST_ROW_BYTES >> 20));
        }
      }
      return packer.take().toBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
