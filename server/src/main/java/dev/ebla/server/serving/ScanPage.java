package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.protocol.RowPacker;
import dev.ebla.protocol.wire.ScanChunk;
import dev.ebla.protocol.wire.ScanRequest;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.tablet.Reading;
import dev.ebla.server.tablet.Tablet;
import dev.ebla.storage.merge.RowCursor;
import dev.ebla.storage.sstable.SSTableStore;
import io.grpc.stub.ServerCallStreamObserver;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** Reads one page of a scan from one state of a tablet, and sends it. */
final class ScanPage {
  /** Small enough to stay in the processor's cache on its way through both ends. */
  private static final int CHUNK_BYTES = 128 << 10;

  private static final int WIDE_ROW_CHUNK_BYTES = 3 * CHUNK_BYTES;
  private static final int ROWS_BETWEEN_CLOCK_READS = 256;
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final ScanRequest request;
  private final int pageBytes;
  private final ServerCallStreamObserver<ScanChunk> client;
  private final RowPacker packer = new RowPacker();
  private long bytesSent;
  private long rowCount;

  /** At most {@code pageBytes} and a chunk wait for the client, however wide a row is. */
  ScanPage(ScanRequest request, int pageBytes, ServerCallStreamObserver<ScanChunk> client) {
    this.request = request;
    this.pageBytes = pageBytes;
    this.client = client;
    client.setOnReadyThreshold(pageBytes);
  }

  void send(Tablets tablets, SSTableStore store, ServerLock lock)
      throws IOException, InterruptedException {
    RowSet rows = Packing.rows(request.getRows());
    if (rows.isEmpty()) {
      throw new IllegalArgumentException("a page needs at least one range of rows");
    }
    Selection selection = RequestCodec.readSelection(Packing.reader(request.getSelection()));
    Bytes first = rows.ranges().get(0).start();
    Tablet tablet = tablets.holding(request.getTableId(), first).tablet();
    try (Reading reading = tablet.read(first)) {
      if (request.hasStartedMicros() && reading.overwrittenMicros() > request.getStartedMicros()) {
        throw new EblaException(
            Code.CONFLICT,
            "table '" + tablet.table().name() + "' was overwritten during the scan; scan it again");
      }
      RowSet here = rows.intersect(reading.range());
      boolean reversed = request.getReversed();
      if (reversed && !here.equals(rows)) {
        throw Failures.unavailable("the tablet has been split");
      }
      RowCursor cursor = reading.view(store).scan(here, selection, reversed);
      boolean full = fill(cursor, selection.isFiltered() ? 1 : ROWS_BETWEEN_CLOCK_READS);
      Bytes resumeKey;
      if (reversed) {
        resumeKey = full ? cursor.row() : first;
      } else {
        resumeKey = full ? cursor.row().successor() : reading.range().end();
      }
      if (full && resumeKey != null && rowCount < request.getMaxRows()) {
        cursor.pauseAt(resumeKey);
      }
      ScanChunk.Builder last = chunk(0).setRowCount(rowCount).setClockMicros(reading.clockMicros());
      if (resumeKey != null) {
        last.setResumeKey(Packing.wrap(resumeKey));
      }
      lock.check();
      client.onNext(last.build());
    }
  }

  /**
   * True if the page ends with the cursor's row; false if the rows ran out. Rows that are deleted
   * or filtered out use up the page's time too, so it may end with nothing in it.
   */
  private boolean fill(RowCursor cursor, int rowsBetweenClockReads)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    for (long examined = 1; cursor.step(); examined++) {
      if (cursor.isShown()) {
        if (!request.getCountOnly()) {
          pack(cursor);
        }
        rowCount++;
      }
      if (rowCount >= request.getMaxRows()
          || bytesSent + packer.size() >= pageBytes
          || (examined % rowsBetweenClockReads == 0
              && System.nanoTime() - started > request.getMaxNanos())) {
        return true;
      }
    }
    return false;
  }

  private void pack(RowCursor cursor) throws IOException, InterruptedException {
    if (packer.size() >= CHUNK_BYTES) {
      sendChunk();
    }
    packer.startRow(cursor.row());
    for (Cell cell = cursor.nextCell(); cell != null; cell = cursor.nextCell()) {
      packer.add(cell);
      if (packer.size() >= WIDE_ROW_CHUNK_BYTES) {
        sendChunk();
      }
    }
  }

  /** Only a row that outgrows its page can wait here, and clients take chunks as they come. */
  private void sendChunk() throws InterruptedException {
    long began = System.nanoTime();
    while (!client.isReady()) {
      if (client.isCancelled() || System.nanoTime() - began > STALL_NANOS) {
        throw new EblaException(Code.CANCELLED, "the client has stopped taking its rows");
      }
      Thread.sleep(1);
    }
    client.onNext(chunk(CHUNK_BYTES + CHUNK_BYTES / 8).build());
  }

  private ScanChunk.Builder chunk(int nextCapacity) {
    bytesSent += packer.size();
    return ScanChunk.newBuilder().setRows(Packing.wrap(packer.take(nextCapacity)));
  }
}
