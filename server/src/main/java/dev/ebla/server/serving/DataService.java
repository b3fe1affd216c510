package dev.ebla.server.serving;

import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.wire.DataGrpc;
import dev.ebla.protocol.wire.Frame;
import dev.ebla.protocol.wire.ScanChunk;
import dev.ebla.protocol.wire.ScanRequest;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.node.Rpc;
import dev.ebla.server.tablet.TabletHost;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Executor;

/** Clients' reads and writes. */
final class DataService extends DataGrpc.DataImplBase {
  private final TabletHost host;
  private final Tablets tablets;
  private final ServerLock lock;
  private final RowCalls calls;
  private final Executor scanners;

  DataService(TabletHost host, Tablets tablets, ServerLock lock, ServingLimits limits) {
    this.host = host;
    this.tablets = tablets;
    this.lock = lock;
    this.calls = new RowCalls(host, tablets, limits.memtableBytes());
    this.scanners = host.node().pool("scan", Serving.IO_THREADS);
  }

  @Override
  public StreamObserver<Frame> calls(StreamObserver<Frame> client) {
    Executor eventLoop = host.node().transport().currentLoop();
    CallHandler handler =
        new CallHandler(calls, lock, (ServerCallStreamObserver<Frame>) client, eventLoop);
    handler.start();
    return handler;
  }

  @Override
  public void scan(ScanRequest request, StreamObserver<ScanChunk> client) {
    // Lookups in METADATA must not wait behind users' scans.
    Rpc.stream(
        MetadataRows.isSystem(request.getTableId()) ? host.readers() : scanners,
        client,
        () ->
            new ScanPage(request, (ServerCallStreamObserver<ScanChunk>) client)
                .send(tablets, host.store(), lock));
  }
}
