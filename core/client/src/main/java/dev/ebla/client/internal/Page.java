package dev.ebla.client.internal;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Whole rows from one tablet. A page that breaks off is thrown away, so no row is ever made of two
 * states. An empty page is not the end of a scan: {@link #remainderOf} says what is left.
 */
record Page(List<Row> rows, long rowCount, @Nullable Bytes resumeKey, long clockMicros) {
  RowSet remainderOf(RowSet asked) {
    return resumeKey == null ? RowSet.NONE : asked.intersect(RowRange.from(resumeKey));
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
      Location tablet = connection.locator().locate(table, rows.ranges().get(0).start());
      String server = Locator.addressOf(tablet);
      DataGrpc.newStub(connection.links().to(server).channel())
          .withDeadlineAfter(timeoutNanos, TimeUnit.NANOSECONDS)
          .scan(
              request.setRows(Packing.packRows(rows)).build(),
              new Collector(server, page, () -> connection.locator().forget(table, tablet)));
    } catch (EblaException e) {
      page.completeExceptionally(e);
    }
    return page;
  }

  private static final class Collector implements StreamObserver<ScanChunk> {
    private final String server;
    private final CompletableFuture<Page> page;
    private final Runnable forgetLocation;
    private final RowUnpacker rows = new RowUnpacker();
    private ScanChunk last = ScanChunk.getDefaultInstance();

    Collector(String server, CompletableFuture<Page> page, Runnable forgetLocation) {
      this.server = server;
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
      Bytes resumeKey = last.hasResumeKey() ? Packing.bytes(last.getResumeKey()) : null;
      page.complete(new Page(rows.finish(), last.getRowCount(), resumeKey, last.getClockMicros()));
    }
  }
}
