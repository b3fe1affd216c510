package dev.ebla.server.serving;

import dev.ebla.protocol.wire.LogSortingGrpc;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.SortRequest;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import dev.ebla.server.node.Rpc;
import dev.ebla.storage.commitlog.FencedLog;
import dev.ebla.storage.commitlog.LogSegment;
import dev.ebla.storage.commitlog.SortedLog;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.concurrent.Executor;

/** Sorts segments of dead servers' logs for the master. */
final class SortService extends LogSortingGrpc.LogSortingImplBase {
  private final Folders folders;
  private final Executor sorter;

  SortService(Node node) {
    this.folders = node.folders();
    // One at a time, to bound the memory that sorting takes.
    this.sorter = node.pool("sort", 1);
  }

  @Override
  public void sort(SortRequest request, StreamObserver<Nothing> master) {
    Rpc.perform(sorter, master, () -> sort(request));
  }

  private void sort(SortRequest request) throws IOException {
    FencedLog log = FencedLog.list(folders.fs(), folders.fencedLog(request.getDeadServerId()));
    for (LogSegment segment : log.above(request.getFirstRecord() - 1)) {
      if (segment.first() <= request.getFirstRecord()) {
        SortedLog.sort(folders.fs(), segment);
      }
    }
  }
}
