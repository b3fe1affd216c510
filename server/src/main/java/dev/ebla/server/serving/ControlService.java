package dev.ebla.server.serving;

import com.google.protobuf.ByteString;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.AbsorbRequest;
import dev.ebla.protocol.wire.FilesInUse;
import dev.ebla.protocol.wire.FlushedTablet;
import dev.ebla.protocol.wire.Holdings;
import dev.ebla.protocol.wire.MoveRequest;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.OpenRequest;
import dev.ebla.protocol.wire.PrepareLoadRequest;
import dev.ebla.protocol.wire.RewriteReply;
import dev.ebla.protocol.wire.RewriteRequest;
import dev.ebla.protocol.wire.ServerId;
import dev.ebla.protocol.wire.Size;
import dev.ebla.protocol.wire.SplitProposals;
import dev.ebla.protocol.wire.SplitTabletRequest;
import dev.ebla.protocol.wire.TabletControlGrpc;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.metadata.PendingLoad;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Rpc;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.TabletHost;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.Executor;

/** The master's requests. Long flushes have threads of their own, so that pauses stay short. */
final class ControlService extends TabletControlGrpc.TabletControlImplBase {
  private static final int FLUSH_THREADS = 4;
  private static final int REWRITE_THREADS = 2;
  private static final int COMMIT_THREADS = 16;

  private final TabletHost host;
  private final Tablets tablets;
  private final Recovery recovery;
  private final ServerLock lock;
  private final Executor flushes;
  private final Executor commits;
  private final Executor rewrites;
  private final Executor compactions;
  private final Upkeep upkeep;
  private final Handovers handovers;

  ControlService(
      TabletHost host,
      Tablets tablets,
      Recovery recovery,
      Upkeep upkeep,
      Handovers handovers,
      ServerLock lock) {
    this.host = host;
    this.tablets = tablets;
    this.recovery = recovery;
    this.lock = lock;
    this.flushes = host.node().pool("flush", FLUSH_THREADS);
    this.rewrites = host.node().pool("rewrite", REWRITE_THREADS);
    this.commits = host.node().pool("commit", COMMIT_THREADS);
    this.compactions = host.node().pool("compact", CompactionSchedule.THREADS);
    this.upkeep = upkeep;
    this.handovers = handovers;
  }

  @Override
  public void open(OpenRequest request, StreamObserver<Nothing> master) {
    Rpc.perform(
        host.node().threads(),
        master,
        () ->
            recovery.open(
                request.getTablesList().stream().map(Packing::table).toList(),
                records(request.getTabletsList())));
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
    Rpc.perform(flushes, master, () -> handovers.split(request));
  }

  @Override
  public void proposeSplits(Size limit, StreamObserver<SplitProposals> master) {
    Rpc.answer(host.node().threads(), master, () -> handovers.proposeSplits(limit.getBytes()));
  }

  @Override
  public void move(MoveRequest request, StreamObserver<Nothing> master) {
    Rpc.perform(flushes, master, () -> handovers.move(request));
  }

  @Override
  public void listTablets(Nothing request, StreamObserver<Holdings> master) {
    Rpc.answer(host.node().threads(), master, this::holdings);
  }

  @Override
  public void compact(TabletId id, StreamObserver<Nothing> master) {
    Rpc.perform(
        compactions,
        master,
        () -> {
          upkeep.compactions().compactFully(tablets.named(id));
          tablets.named(id); // or some of its rows have left, perhaps uncompacted
        });
  }

  @Override
  public void measure(TabletId id, StreamObserver<Size> master) {
    Rpc.answer(
        flushes,
        master,
        () -> {
          OwnedTablet owned = tablets.named(id);
          owned.settleAndFlush();
          return Size.newBuilder().setBytes(owned.storedBytes()).build();
        });
  }

  @Override
  public void surrender(TabletId id, StreamObserver<Nothing> master) {
    Rpc.perform(flushes, master, () -> tablets.surrender(tablets.named(id)));
  }

  @Override
  public void absorb(AbsorbRequest request, StreamObserver<Nothing> master) {
    Rpc.perform(
        commits,
        master,
        () -> tablets.named(request.getTablet()).absorb(records(request.getSurrenderedList())));
  }

  @Override
  public void identify(Nothing request, StreamObserver<ServerId> master) {
    Rpc.answer(
        Runnable::run, master, () -> ServerId.newBuilder().setId(host.server().id()).build());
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
  public void rewrite(RewriteRequest request, StreamObserver<RewriteReply> master) {
    Rpc.answer(rewrites, master, () -> Rewriter.run(host.node().folders(), request));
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

  /** A tablet is listed before it stops counting as being opened, so that is asked first. */
  private Holdings holdings() {
    Holdings.Builder loads =
        Holdings.newBuilder()
            .setServerId(host.server().id())
            .setOpening(recovery.isOpening())
            .setMemtableBytes(host.memtableBytes().get());
    for (OwnedTablet owned : tablets.all()) {
      loads
          .addTabletsBuilder()
          .setTablet(owned.tablet().record().id())
          .setRequests(owned.requests());
    }
    return loads.build();
  }

  private static List<TabletRecord> records(List<ByteString> packed) {
    return packed.stream().map(one -> TabletRecord.readFrom(Packing.reader(one))).toList();
  }
}
