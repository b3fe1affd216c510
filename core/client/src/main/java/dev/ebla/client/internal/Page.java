package dev.ebla.client.internal;

import com.google.common.collect.Lists;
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
record Page(Chunks chunks, long rowCount, RowSet beyond, long clockMicros) {
  /** A page that finds little to send still ends, long before its client gives up. */
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** However many ranges a scan has, one page asks for about this much of them. */
  private static final int RANGE_BYTES = 256 << 10;

  private static final int UNSPILLED_BYTES = 8 << 20;

  RowSet remainderOf(RowSet asked) {
    return asked.intersect(beyond);
  }

  /** Unpacks all of the page, which can be done once. */
  List<Row> takeRows() {
    RowUnpacker rows = new RowUnpacker();
    while (!chunks.isEmpty()) {
      rows.add(chunks.take());
    }
    return rows.finish();
  }

  /**
   * One attempt at the first page of {@code rows}. Blocks only to look the tablet up.
   *
   * @param spills whether a page of many megabytes waits for its reader on the local disk
   */
  static CompletableFuture<Page> fetch(
      Connection connection,
      TableDescriptor table,
      RowSet rows,
      ScanRequest.Builder request,
      long timeoutNanos,
      boolean spills) {
    try {
      boolean reversed = request.getReversed();
      Bytes first = reversed ? lastKeyBefore(rows.span().end()) : rows.span().start();
      Location tablet = connection.locator().locate(table, first);
      String server = Locator.addressOf(tablet);
      RowRange asked = leading(rows, reversed);
      request.setRows(
          Packing.packRows(rows.intersect(reversed ? asked.intersect(tablet.range()) : asked)));
      request.setMaxNanos(Math.max(0, Math.min(LONGEST_NANOS, timeoutNanos / 4)));
      Limits.check(
          "a request",
          request.getRows().size() + (long) request.getSelection().size(),
          Limits.READ_REQUEST_BYTES);
      Collector collector =
          new Collector(
              server,
              reversed ? null : asked.end(),
              reversed,
              new Chunks(spills ? UNSPILLED_BYTES : Long.MAX_VALUE),
              () -> connection.locator().forget(table, tablet));
      DataGrpc.newStub(connection.links().to(server).channel())
          .withDeadlineAfter(timeoutNanos, TimeUnit.NANOSECONDS)
          .withExecutor(spills ? connection::runOffEventLoop : null)
          .scan(request.build(), collector);
      return collector.page;
    } catch (EblaException | IllegalArgumentException e) {
      return CompletableFuture.failedFuture(Failures.of(e));
    }
  }

  /** A range that holds the first of these rows' ranges, in the scan's direction. */
  private static RowRange leading(RowSet rows, boolean reversed) {
    long bytes = 0;
    for (RowRange range : reversed ? Lists.reverse(rows.ranges()) : rows.ranges()) {
      bytes += 2L * range.start().size() + 4;
      if (bytes > RANGE_BYTES) {
        return reversed ? RowRange.from(range.start()) : new RowRange(Bytes.EMPTY, range.end());
      }
    }
    return RowRange.ALL;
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
    final CompletableFuture<Page> page = new CompletableFuture<>();
    private final String server;
    private final @Nullable Bytes notAskedFrom;
    private final boolean reversed;
    private final Chunks chunks;
    private final Runnable forgetLocation;
    private ScanChunk last = ScanChunk.getDefaultInstance();

    Collector(
        String server,
        @Nullable Bytes notAskedFrom,
        boolean reversed,
        Chunks chunks,
        Runnable forgetLocation) {
      this.server = server;
      this.notAskedFrom = notAskedFrom;
      this.reversed = reversed;
      this.chunks = chunks;
      this.forgetLocation = forgetLocation;
    }

    @Override
    public void onNext(ScanChunk chunk) {
      try {
        chunks.add(chunk.getRows());
      } catch (EblaException e) {
        page.completeExceptionally(e);
        throw e; // cancels the call
      }
      last = chunk;
    }

    @Override
    public void onError(Throwable error) {
      chunks.close();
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
      if (notAskedFrom != null) {
        beyond = beyond.union(RowSet.of(RowRange.from(notAskedFrom)));
      }
      page.complete(new Page(chunks, last.getRowCount(), beyond, last.getClockMicros()));
    }
  }
}
