package dev.ebla.server.serving;

import com.google.common.primitives.Ints;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.wire.DataGrpc;
import dev.ebla.protocol.wire.Frame;
import dev.ebla.protocol.wire.ScanChunk;
import dev.ebla.protocol.wire.ScanRequest;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.node.Rpc;
import dev.ebla.server.tablet.TabletHost;
import io.grpc.Context;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/** Clients' reads and writes. */
final class DataService extends DataGrpc.DataImplBase {
  /** With this many bytes of pages on their way, further pages are small. */
  private static final long MOST_PAGE_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private static final int LARGEST_PAGE_BYTES = 4 << 20;
  private static final int SMALL_PAGE_BYTES = 32 << 10;

  private final AtomicLong openPageBytes = new AtomicLong();
  private final long largestCall;
  private final TabletHost host;
  private final Tablets tablets;
  private final ServerLock lock;
  private final RowCalls calls;
  private final Executor scanners;

  DataService(TabletHost host, Tablets tablets, ServerLock lock, ServingLimits limits) {
    this.host = host;
    this.tablets = tablets;
    this.lock = lock;
    WriteBudget budget =
        new WriteBudget(
            host.server().address(),
            host.memtableBytes()::get,
            limits.memtableBytes(),
            Runtime.getRuntime().maxMemory());
    this.largestCall = budget.largestWrite();
    this.calls = new RowCalls(tablets, new Gets(host, limits.scanCacheBytes()), budget);
    this.scanners = host.node().pool("scan", Serving.IO_THREADS);
  }

  @Override
  public StreamObserver<Frame> calls(StreamObserver<Frame> client) {
    Executor eventLoop = host.node().transport().currentLoop();
    CallHandler handler =
        new CallHandler(calls, lock, (ServerCallStreamObserver<Frame>) client, eventLoop);
    handler.start(largestCall);
    return handler;
  }

  @Override
  public void scan(ScanRequest request, StreamObserver<ScanChunk> client) {
    ScanPage page =
        new ScanPage(request, reserve(request), (ServerCallStreamObserver<ScanChunk>) client);
    // Lookups in METADATA must not wait behind users' scans.
    Rpc.stream(
        MetadataRows.isSystem(request.getTableId()) ? host.readers() : scanners,
        client,
        () -> page.send(tablets, host.store(), lock));
  }

  /** The size of a page, which counts until its client has taken it or gone. */
  private int reserve(ScanRequest request) {
    int most = openPageBytes.get() < MOST_PAGE_BYTES ? LARGEST_PAGE_BYTES : SMALL_PAGE_BYTES;
    int bytes = Ints.constrainToRange(request.getMaxBytes(), 1, most);
    openPageBytes.addAndGet(bytes);
    Context.current().addListener(ended -> openPageBytes.addAndGet(-bytes), Runnable::run);
    return bytes;
  }
}
