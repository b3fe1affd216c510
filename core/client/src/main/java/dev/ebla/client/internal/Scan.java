package dev.ebla.client.internal;

import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.wire.ScanRequest;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A scan, page by page. The next page is on its way while the caller reads this one. */
public final class Scan implements Iterator<Row>, AutoCloseable {
  /** Pages start small, for readers that stop early, and grow. */
  private static final int FIRST_PAGE_BYTES = 64 << 10;

  private static final int LARGEST_PAGE_BYTES = 2 << 20;

  private final Connection connection;
  private final TableDescriptor table;
  private final ScanRequest.Builder request;
  private RowSet remaining;
  private Iterator<Row> page = Collections.emptyIterator();
  private @Nullable CompletableFuture<Page> prefetched;

  private Scan(
      Connection connection, TableDescriptor table, RowSet rows, ScanRequest.Builder request) {
    if (request.getMaxRows() < 0) {
      throw new IllegalArgumentException(
          "a limit must not be negative, but is " + request.getMaxRows());
    }
    this.connection = connection;
    this.table = table;
    this.remaining = request.getMaxRows() == 0 ? RowSet.NONE : rows;
    this.request = request;
  }

  public static Scan ofRows(
      Connection connection, TableDescriptor table, RowSet rows, Selection selection, long limit) {
    return new Scan(connection, table, rows, request(table, selection).setMaxRows(limit));
  }

  public static Scan ofRowsReversed(
      Connection connection, TableDescriptor table, RowSet rows, Selection selection, long limit) {
    return new Scan(
        connection, table, rows, request(table, selection).setMaxRows(limit).setReversed(true));
  }

  public static long count(
      Connection connection, TableDescriptor table, RowSet rows, Selection selection) {
    Scan scan = new Scan(connection, table, rows, request(table, selection).setCountOnly(true));
    long count = 0;
    while (!scan.remaining.isEmpty()) {
      count += scan.nextPage().rowCount();
    }
    return count;
  }

  static ScanRequest.Builder request(TableDescriptor table, Selection selection) {
    return ScanRequest.newBuilder()
        .setTableId(table.id())
        .setSelection(Packing.pack(out -> RequestCodec.writeSelection(out, selection)))
        .setMaxBytes(FIRST_PAGE_BYTES)
        .setMaxRows(Long.MAX_VALUE);
  }

  @Override
  public boolean hasNext() {
    while (!page.hasNext() && !remaining.isEmpty()) {
      page = nextPage().rows().iterator();
    }
    return page.hasNext();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return page.next();
  }

  @Override
  public void close() {
    remaining = RowSet.NONE;
    page = Collections.emptyIterator();
    prefetched = null;
  }

  private Page nextPage() {
    Retry retry = connection.newRetry();
    Page next =
        retry.run(
            () -> {
              CompletableFuture<Page> attempt = prefetched == null ? fetch(retry) : prefetched;
              prefetched = null;
              return Failures.await(attempt);
            });
    if (!request.hasStartedMicros() || next.clockMicros() < request.getStartedMicros()) {
      request.setStartedMicros(next.clockMicros());
    }
    request.setMaxRows(request.getMaxRows() - next.rowCount());
    request.setMaxBytes(Math.min(4 * request.getMaxBytes(), LARGEST_PAGE_BYTES));
    remaining = request.getMaxRows() == 0 ? RowSet.NONE : next.remainderOf(remaining);
    if (!remaining.isEmpty()) {
      prefetched = fetch(connection.newRetry());
    }
    return next;
  }

  private CompletableFuture<Page> fetch(Retry retry) {
    return Page.fetch(connection, table, remaining, request, retry.remainingNanos());
  }
}
