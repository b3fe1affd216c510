package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowCheck;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.RowPacker;
import dev.ebla.server.tablet.Reading;
import dev.ebla.server.tablet.Tablet;
import dev.ebla.server.tablet.TabletHost;
import dev.ebla.storage.sstable.NotCachedException;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Carries out single-row calls. It runs on an event loop, and hands on whatever needs I/O. */
final class RowCalls {
  private static final Bytes HELD = new ByteWriter().writeBoolean(true).toBytes();
  private static final Bytes NOT_HELD = new ByteWriter().writeBoolean(false).toBytes();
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

  /** The body of the reply. A failure may be the future's, or be thrown if nothing was written. */
  CompletableFuture<Bytes> run(long tableId, Call call) {
    Tablet tablet = tablets.holding(tableId, call.row()).tablet();
    if (call instanceof Call.Get get) {
      return get(tablet, get);
    }
    checkMemory(tableId);
    if (call instanceof Call.Mutate mutate) {
      return tablet.write(mutate.mutation()).thenApply(synced -> Bytes.EMPTY);
    }
    if (call instanceof Call.Modify modify) {
      return tablet
          .transact(call.row(), view -> Transactions.modify(view, modify.change()))
          .thenApply(RowCalls::pack);
    }
    Call.CheckAndMutate conditional =
        call instanceof Call.MutateIf mutateIf ? asCheck(mutateIf) : (Call.CheckAndMutate) call;
    return tablet
        .transact(call.row(), view -> Transactions.checkAndMutate(view, conditional))
        .thenApply(held -> held ? HELD : NOT_HELD);
  }

  /** METADATA is exempt: the flushes that free memory have to write to it. */
  private void checkMemory(long tableId) {
    if (host.memtableBytes().get() + host.log().waitingBytes() > memtableLimit
        && !MetadataRows.isSystem(tableId)) {
      throw new EblaException(
          Code.BUSY, host.server().address() + " takes no writes until it has flushed");
    }
  }

  private static Call.CheckAndMutate asCheck(Call.MutateIf call) {
    Bytes expected = call.expected();
    return new Call.CheckAndMutate(
        expected == null
            ? RowCheck.lacks(call.family(), call.qualifier())
            : RowCheck.hasValue(call.family(), call.qualifier(), expected),
        call.mutation());
  }

  /** A filter may take long even over cached blocks, so it never runs on the event loop. */
  private CompletableFuture<Bytes> get(Tablet tablet, Call.Get get) {
    Supplier<Bytes> withWaiting = () -> read(tablet, get, host.store());
    try {
      return get.selection().isFiltered()
          ? CompletableFuture.supplyAsync(withWaiting, host.readers())
          : CompletableFuture.completedFuture(read(tablet, get, cachedOnly));
    } catch (NotCachedException e) {
      return CompletableFuture.supplyAsync(withWaiting, host.readers());
    }
  }

  private static Bytes read(Tablet tablet, Call.Get get, SSTableStore store) {
    try (Reading reading = tablet.read(get.row())) {
      return reading
          .view(store)
          .get(get.row(), get.selection())
          .map(RowCalls::pack)
          .orElse(Bytes.EMPTY);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Bytes pack(Row row) {
    RowPacker packer = new RowPacker();
    packer.startRow(row.key());
    for (Cell cell : row.cells()) {
      packer.add(cell);
      if (packer.size() > LARGEST_ROW_BYTES) {
        throw new IllegalArgumentException(
            "row '%s' is above the %d MB that a get returns; scan it, or select fewer cells"
                .formatted(row.key(), LARGEST_ROW_BYTES >> 20));
      }
    }
    return packer.take().toBytes();
  }
}
