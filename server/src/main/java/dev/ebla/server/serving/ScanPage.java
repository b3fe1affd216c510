package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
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
  private static final int CHUNK_BYTES = 4 << 20;

  /** A page that finds little to send still ends, long before its client gives up. */
  private static final long PAGE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private static final int ROWS_BETWEEN_CLOCK_READS = 256;

  private final ScanRequest request;
  private final ServerCallStreamObserver<ScanChunk> client;
  private final RowPacker packer = new RowPacker();
  private final long started = System.nanoTime();
  private long bytesSent;
  private long rowCount;

  ScanPage(ScanRequest request, ServerCallStreamObserver<ScanChunk> client) {
    this.request = request;
    this.client = client;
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
      RowCursor cursor = reading.view(store).scan(rows.intersect(reading.range()), selection);
      Bytes resumeKey = fill(cursor) ? cursor.row().successor() : reading.range().end();
      ScanChunk.Builder last = chunk().setRowCount(rowCount).setClockMicros(reading.clockMicros());
      if (resumeKey != null) {
        last.setResumeKey(Packing.wrap(resumeKey));
      }
      lock.check();
      client.onNext(last.build());
    }
  }

  /** True if the page is full at the cursor's row; false if the rows ran out. */
  private boolean fill(RowCursor cursor) throws IOException, InterruptedException {
    while (cursor.nextRow()) {
      if (!request.getCountOnly()) {
        pack(cursor);
      }
      rowCount++;
      if (rowCount >= request.getMaxRows()
          || bytesSent + packer.size() >= Math.min(request.getMaxBytes(), CHUNK_BYTES)
          || (rowCount % ROWS_BETWEEN_CLOCK_READS == 0
              && System.nanoTime() - started > PAGE_NANOS)) {
        return true;
      }
    }
    return false;
  }

  private void pack(RowCursor cursor) throws IOException, InterruptedException {
    packer.startRow(cursor.row());
    for (Cell cell = cursor.nextCell(); cell != null; cell = cursor.nextCell()) {
      if (packer.size() >= CHUNK_BYTES) {
        awaitClient();
        client.onNext(chunk().build());
      }
      packer.add(cell);
    }
  }

  /** Only a row of many megabytes gets here, and clients take chunks as fast as they come. */
  private void awaitClient() throws InterruptedException {
    while (!client.isReady()) {
      if (client.isCancelled()) {
        throw new EblaException(Code.CANCELLED, "the client has gone");
      }
      Thread.sleep(1);
    }
  }

  private ScanChunk.Builder chunk() {
    bytesSent += packer.size();
    return ScanChunk.newBuilder().setRows(Packing.wrap(packer.take()));
  }
}
