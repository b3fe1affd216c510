package dev.ebla.server.serving;

import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.RewriteReply;
import dev.ebla.protocol.wire.RewriteRequest;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Folders;
import dev.ebla.storage.merge.GroupRewrite;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.util.List;

/** A server's part in an alter. The master's leases hold the files that it reads and writes. */
final class Rewriter {
  private static final long CACHE_BYTES = 8 << 20;

  private Rewriter() {}

  static RewriteReply run(Folders folders, RewriteRequest request) throws IOException {
    String folder = Folders.loaded(LeaseId.parse(request.getAttemptId()));
    try (SSTableStore store = new SSTableStore(folders.fs(), folders.root(), CACHE_BYTES)) {
      TabletView view =
          new TabletView(
              Packing.table(request.getTable()).schema(),
              List.of(),
              SliceStack.readFrom(Packing.reader(request.getStack())),
              store,
              request.getNowMicros());
      GroupRewrite.Result result =
          GroupRewrite.run(
              view,
              SliceStack.readFrom(Packing.reader(request.getRewritten())),
              Packing.table(request.getTarget()).schema(),
              () -> new NewFile(folder + "/" + LeaseId.randomHex() + ".sst", List.of()));
      return RewriteReply.newBuilder()
          .setSlices(Packing.pack(result.slices()::writeTo))
          .setIsPatch(result.isPatch())
          .build();
    }
  }
}
