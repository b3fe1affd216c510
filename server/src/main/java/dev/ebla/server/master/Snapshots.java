package dev.ebla.server.master;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.FlushedTablet;
import dev.ebla.protocol.wire.OpenSnapshotReply;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Folders;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Manifests, and the leases that keep their files. */
final class Snapshots {
  /** A query of so few slices is short, and creating an HDFS file would be much of its time. */
  private static final int LARGEST_IN_LEASE = 8 << 10;

  private final MasterState master;
  private final TabletCalls calls;

  Snapshots(MasterState master) {
    this.master = master;
    this.calls = new TabletCalls(master);
  }

  /**
   * Tablets are flushed one by one, with no pause: only loads are atomic across them, and no load
   * commits during the table's turn.
   */
  OpenSnapshotReply open(long tableId, RowSet rows) throws IOException, InterruptedException {
    return master.inTurn(
        tableId,
        () -> {
          TableDescriptor table = master.catalog().requireLive(tableId);
          LeaseId id = LeaseId.random(tableId, LeaseId.Kind.SNAPSHOT);
          Manifest manifest =
              manifestOf(table, calls.flush(tableId, TabletCalls.overlapping(rows)));
          OpenSnapshotReply.Builder reply =
              OpenSnapshotReply.newBuilder()
                  .setId(id.toString())
                  .setRoot(master.folders().root().toUri().toString())
                  .setManifestFile(Folders.manifest(id));
          Bytes encoded = manifest.encode();
          if (encoded.size() <= LARGEST_IN_LEASE) {
            master.leases().grant(id, master.limits().lease(), encoded);
            reply.setManifest(Packing.wrap(encoded));
          } else {
            keep(id, manifest, master.limits().lease());
          }
          return reply.build();
        });
  }

  /** Its time is the latest of the servers', so no compaction has collected what it would show. */
  Manifest manifestOf(TableDescriptor table, List<TabletCalls.Answer<FlushedTablet>> flushed) {
    long now = master.node().clock().now();
    List<Manifest.Tablet> tablets = new ArrayList<>();
    for (TabletCalls.Answer<FlushedTablet> one : flushed) {
      now = Math.max(now, one.reply().getClockMicros());
      SliceStack stack = SliceStack.readFrom(Packing.reader(one.reply().getStack()));
      tablets.add(new Manifest.Tablet(one.tablet().range(), one.tablet().lastHost(), stack));
    }
    return new Manifest(table, now, tablets);
  }

  /** Keeps the files that a drop or an overwrite is about to remove, if there are any. */
  void keepForUndo(LeaseId id, Manifest before) throws IOException {
    if (!master.leases().exists(id)
        && before.tablets().stream().anyMatch(tablet -> !tablet.stack().isEmpty())) {
      keep(id, before, master.limits().undoRetention());
    }
  }

  /** Call in the table's turn. A manifest without a lease is garbage, so it is written first. */
  private void keep(LeaseId id, Manifest manifest, Duration term) throws IOException {
    manifest.write(master.folders().fs(), master.folders().path(Folders.manifest(id)));
    master.leases().grant(id, term);
  }
}
