package dev.ebla.client.internal;

import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.RowUnpacker;
import dev.ebla.protocol.wire.ScanRequest;
import java.time.Duration;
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
  private Duration timeout;
  private boolean inPieces;
  private RowSet remaining;
  private @Nullable CompletableFuture<Page> prefetched;

  // A page is unpacked a chunk at a time, so that few of its rows are objects at once.
  private Chunks chunks = new Chunks(0);
  private RowUnpacker unpacker = new RowUnpacker();
  private Iterator<Row> unpacked = Collections.emptyIterator();

  private Scan(
      Connection connection, TableDescriptor table, RowSet rows, ScanRequest.Builder request) {
    this.connection = connection;
    this.table = table;
    this.timeout = connection.timeout();
    this.remaining = request.getMaxRows() == 0 ? RowSet.NONE : rows;
    this.request = request;
  }

  public static Scan ofRows(
      Connection connection, TableDescriptor table, RowSet rows, Selection selection, long limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("a limit must not be negative, but is " + limit);
    }
    return new Scan(connection, table, rows, request(table, selection).setMaxRows(limit));
  }

  static ScanRequest.Builder request(TableDescriptor table, Selection selection) {
    return ScanRequest.newBuilder()
        .setTableId(table.id())
        .setSelection(Packing.pack(out -> RequestCodec.writeSelection(out, selection)))
        .setMaxBytes(FIRST_PAGE_BYTES)
        .setMaxRows(Long.MAX_VALUE);
  }

  /** Last row first. Call it before reading. */
  public Scan reversed() {
    request.setReversed(true);
    return this;
  }

  /** Sets the time for each page, retries included. */
  public Scan within(Duration pageTimeout) {
    timeout = pageTimeout;
    return this;
  }

  /** From now on a wide row comes as several rows with one key. */
  public Scan inPieces() {
    inPieces = true;
    return this;
  }

  /** Has the servers count the rows, in place of reading them. */
  public long count() {
    request.setCountOnly(true);
    long count = 0;
    while (!remaining.isEmpty()) {
      count += nextPage().rowCount();
    }
    return count;
  }

  @Override
  public boolean hasNext() {
    while (!unpacked.hasNext()) {
      if (!chunks.isEmpty()) {
        unpacker.add(chunks.take());
        boolean pageEnds = chunks.isEmpty();
        unpacked = (pageEnds || inPieces ? unpacker.finish() : unpacker.takeWholeRows()).iterator();
        continue;
      }
      chunks.close();
      if (remaining.isEmpty()) {
        return false;
      }
      chunks = nextPage().chunks();
      unpacker = new RowUnpacker();
    }
    return true;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return unpacked.next();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // a page that fails has closed its own chunks
  public void close() {
    remaining = RowSet.NONE;
    unpacked = Collections.emptyIterator();
    chunks.close();
    if (prefetched != null) {
      prefetched.thenAccept(page -> page.chunks().close());
      prefetched = null;
    }
  }

  private Page nextPage() {
    Retry retry = new Retry(timeout);
    Page next =
        retry.run(() -> {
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
      prefetched = fetch(new Retry(timeout));
    }
    return next;
  }

  private CompletableFuture<Page> fetch(Retry retry) {
    return Page.fetch(connection, table, remaining, request, retry.remainingNanos(), inPieces);
  }
}
