package dev.ebla.client.internal;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.Row;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Location;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RowUnpacker;
import dev.ebla.protocol.wire.DataGrpc;
import dev.ebla.protocol.wire.ScanChunk;
import dev.ebla.protocol.wire.ScanRequest;
import io.grpc.stub.StreamObserver;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Whole rows from one tablet. A page that breaks off is thrown away, so no row is ever made of two
 * states. An empty page is not the end of a scan: {@link #remainderOf} says what is left.
 *
 * @param beyond the table's rows that come after this page in the scan's direction
 */
record Page(List<Row> rows, long rowCount, RowSet beyond, long clockMicros) {
  /** A page that finds little to send still ends, long before its client gives up. */
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  RowSet remainderOf(RowSet asked) {
    return asked.intersect(beyond);
  }

  /** One attempt at the first page of {@code rows}. Blocks only to look the tablet up. */
  static CompletableFuture<Page> fetch(
      Connection connection,
      TableDescriptor table,
      RowSet rows,
      ScanRequest.Builder request,
      long timeoutNanos) {
    CompletableFuture<Page> page = new CompletableFuture<>();
    try {
      boolean reversed = request.getReversed();
      Bytes first = reversed ? lastKeyBefore(rows.span().end()) : rows.span().start();
      Location tablet = connection.locator().locate(table, first);
      String server = Locator.addressOf(tablet);
      request.setRows(Packing.packRows(reversed ? rows.intersect(tablet.range()) : rows));
      request.setMaxNanos(Math.max(0, Math.min(LONGEST_NANOS, timeoutNanos / 4)));
      DataGrpc.newStub(connection.links().to(server).channel())
          .withDeadlineAfter(timeoutNanos, TimeUnit.NANOSECONDS)
          .scan(
              request.build(),
              new Collector(
                  server, reversed, page, () -> connection.locator().forget(table, tablet)));
    } catch (EblaException e) {
      page.completeExceptionally(e);
    }
    return page;
  }

  /** There is such a key because keys have a longest size. A null end is the table's. */
  private static Bytes lastKeyBefore(@Nullable Bytes end) {
    int size = end == null ? 0 : end.size();
    if (end != null && (size > Limits.ROW_KEY_BYTES || end.sharedArray()[size - 1] == 0)) {
      return Bytes.copyOf(end.sharedArray(), 0, Math.min(size - 1, Limits.ROW_KEY_BYTES));
    }
    byte[] key = new byte[Limits.ROW_KEY_BYTES];
    Arrays.fill(key, (byte) 0xFF);
    if (end != null) {
      System.arraycopy(end.sharedArray(), 0, key, 0, size);
      key[size - 1]--;
    }
    return Bytes.wrap(key);
  }

  private static final class Collector implements StreamObserver<ScanChunk> {
    private final String server;
    private final boolean reversed;
    private final CompletableFuture<Page> page;
    private final Runnable forgetLocation;
    private final RowUnpacker rows = new RowUnpacker();
    private ScanChunk last = ScanChunk.getDefaultInstance();

    Collector(
        String server, boolean reversed, CompletableFuture<Page> page, Runnable forgetLocation) {
      this.server = server;
      this.reversed = reversed;
      this.page = page;
      this.forgetLocation = forgetLocation;
    }

    @Override
    public void onNext(ScanChunk chunk) {
      rows.add(Packing.reader(chunk.getRows()));
      last = chunk;
    }

    @Override
    public void onError(Throwable error) {
      EblaException failure = Failures.of(error);
      if (failure.code() == Code.UNAVAILABLE) {
        forgetLocation.run();
        failure = new EblaException(Code.UNAVAILABLE, server + ": " + failure.getMessage(), error);
      }
      page.completeExceptionally(failure);
    }

    @Override
    public void onCompleted() {
      Bytes key = Packing.bytes(last.getResumeKey());
      RowRange rest = reversed ? new RowRange(Bytes.EMPTY, key) : RowRange.from(key);
      RowSet beyond = last.hasResumeKey() ? RowSet.of(rest) : RowSet.NONE;
      page.complete(new Page(rows.finish(), last.getRowCount(), beyond, last.getClockMicros()));
    }
  }
}
