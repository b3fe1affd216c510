package dev.ebla.server.serving;

import dev.ebla.model.Bytes;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.FilesInUse;
import dev.ebla.protocol.wire.FlushedTablet;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.OpenRequest;
import dev.ebla.protocol.wire.PrepareLoadRequest;
import dev.ebla.protocol.wire.SplitTabletRequest;
import dev.ebla.protocol.wire.TabletControlGrpc;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.metadata.PendingLoad;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Rpc;
import dev.ebla.server.tablet.TabletHost;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.Executor;

/** The master's requests. Long flushes have threads of their own, so that pauses stay short. */
final class ControlService extends TabletControlGrpc.TabletControlImplBase {
  private static final int FLUSH_THREADS = 4;
  private static final int COMMIT_THREADS = 16;

  private final TabletHost host;
  private final Tablets tablets;
  private final Recovery recovery;
  private final ServerLock lock;
  private final Executor flushes;
  private final Executor commits;

  ControlService(TabletHost host, Tablets tablets, Recovery recovery, ServerLock lock) {
    this.host = host;
    this.tablets = tablets;
    this.recovery = recovery;
    this.lock = lock;
    this.flushes = host.node().pool("flush", FLUSH_THREADS);
    this.commits = host.node().pool("commit", COMMIT_THREADS);
  }

  @Override
  public void open(OpenRequest request, StreamObserver<Nothing> master) {
    Rpc.perform(
        host.node().threads(),
        master,
        () ->
            recovery.open(
                request.getTablesList().stream().map(Packing::table).toList(),
                request.getTabletsList().stream()
                    .map(tablet -> TabletRecord.readFrom(Packing.reader(tablet)))
                    .toList()));
  }

  @Override
  public void release(TabletId id, StreamObserver<Nothing> master) {
    Rpc.perform(flushes, master, () -> tablets.release(tablets.named(id)));
  }

  @Override
  public void flush(TabletId id, StreamObserver<FlushedTablet> master) {
    Rpc.answer(flushes, master, () -> flushed(tablets.named(id).settleAndFlush()));
  }

  @Override
  public void split(SplitTabletRequest request, StreamObserver<Nothing> master) {
    List<Bytes> keys = request.getKeysList().stream().map(Packing::bytes).toList();
    Rpc.perform(flushes, master, () -> tablets.named(request.getTablet()).split(keys));
  }

  @Override
  public void prepareLoad(PrepareLoadRequest request, StreamObserver<FlushedTablet> master) {
    Rpc.answer(
        commits,
        master,
        () -> {
          PendingLoad load = PendingLoad.readFrom(Packing.reader(request.getLoad()));
          return flushed(tablets.named(request.getTablet()).prepareLoad(load));
        });
  }

  @Override
  public void resolveLoad(TabletId id, StreamObserver<Nothing> master) {
    Rpc.perform(commits, master, () -> tablets.named(id).resolveLoad());
  }

  @Override
  public void listFilesInUse(Nothing request, StreamObserver<FilesInUse> master) {
    Rpc.answer(
        host.node().threads(),
        master,
        () ->
            FilesInUse.newBuilder()
                .setServerId(host.server().id())
                .addAllFiles(host.pins().inUse())
                .build());
  }

  /** A tablet with nothing to flush writes nothing, and so would not learn that it has moved. */
  private FlushedTablet flushed(SliceStack stack) {
    lock.check();
    return FlushedTablet.newBuilder()
        .setStack(Packing.pack(stack::writeTo))
        .setClockMicros(host.node().clock().now())
        .build();
  }
}
