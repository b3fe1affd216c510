package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.SnapshotInfo;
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
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Manifests, and the leases that keep their files. */
final class Snapshots {
  /** What the names of automatic snapshots start with. */
  static final String AUTOMATIC = "auto-";

  /** A query of so few slices is short, and creating an HDFS file would be much of its time. */
  private static final int LARGEST_IN_LEASE = 8 << 10;

  private static final DateTimeFormatter TIME_IN_NAME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSSSSS").withZone(ZoneOffset.UTC);

  private final MasterState master;
  private final TabletCalls calls;

  /** A manifest under a job's lease. */
  record Held(LeaseId id, Manifest manifest) {}

  Snapshots(MasterState master) {
    this.master = master;
    this.calls = new TabletCalls(master);
  }

  Held hold(long tableId, RowSet rows) throws IOException, InterruptedException {
    return master.inTurn(tableId, () -> hold(take(tableId, rows)));
  }

  /** Holds a named snapshot's files, so that deleting it does no harm to the holder. */
  Held holdCopy(LeaseId named) throws IOException, InterruptedException {
    return master.inTurn(named.tableId(), () -> hold(read(named)));
  }

  OpenSnapshotReply reply(Held held) {
    return OpenSnapshotReply.newBuilder()
        .setId(held.id().toString())
        .setRoot(master.folders().root().toUri().toString())
        .setManifestFile(Folders.manifest(held.id()))
        .setManifest(Packing.wrap(held.manifest().encode()))
        .build();
  }

  /**
   * Call in the table's turn. Tablets are flushed one by one, with no pause: only commits are
   * atomic across them, and none happens during the turn.
   */
  Manifest take(long tableId, RowSet rows) {
    TableDescriptor table = master.catalog().requireLive(tableId);
    return manifestOf(table, calls.flush(tableId, TabletCalls.overlapping(rows)));
  }

  /** The manifest of a snapshot that has a name. */
  Manifest read(LeaseId named) throws IOException {
    if (master.leases().labelOf(named).isEmpty()) {
      throw new EblaException(EblaException.Code.NOT_FOUND, "the snapshot has been deleted");
    }
    Path file = master.folders().path(Folders.manifest(named));
    Manifest manifest = Manifest.read(master.folders().fs(), file);
    if (!manifest.tiles(RowSet.ALL)) {
      throw new IOException("manifest " + file + " lacks some of its table's tablets");
    }
    return manifest;
  }

  /**
   * Its time is the latest of the servers', so no compaction has collected what it would show, and
   * later than that of any commit so far.
   */
  Manifest manifestOf(TableDescriptor table, List<TabletCalls.Answer<FlushedTablet>> flushed) {
    List<Manifest.Tablet> tablets = new ArrayList<>();
    for (TabletCalls.Answer<FlushedTablet> one : flushed) {
      master.node().clock().advanceTo(one.reply().getClockMicros());
      SliceStack stack = SliceStack.readFrom(Packing.reader(one.reply().getStack()));
      tablets.add(new Manifest.Tablet(one.tablet().range(), one.tablet().lastHost(), stack));
    }
    return new Manifest(table, master.node().clock().now(), tablets);
  }

  /** Keeps a table as it is before rows are removed. It is safe to repeat. */
  void keepForUndo(LeaseId id, SnapshotInfo.Cause cause, Manifest before) throws IOException {
    if (!master.leases().exists(id)) {
      String time = TIME_IN_NAME.format(instant(master.node().clock().next()));
      String name = AUTOMATIC + before.table().name() + "-" + time;
      keep(id, name, cause, before, master.limits().undoRetention());
    }
  }

  /** Call in the table's turn. */
  void keep(LeaseId id, String name, SnapshotInfo.Cause cause, Manifest manifest, Duration term)
      throws IOException {
    Instant taken = instant(master.node().clock().next());
    SnapshotInfo label =
        new SnapshotInfo(
            id.toString(),
            name,
            manifest.table().name(),
            id.tableId(),
            cause,
            taken,
            id.isAutomatic() ? taken.plus(term) : null);
    write(id, manifest);
    master.leases().grant(id, term, label);
  }

  private Held hold(Manifest manifest) throws IOException {
    LeaseId id = LeaseId.random(manifest.table().id(), LeaseId.Kind.SNAPSHOT);
    Bytes inline = manifest.encode();
    if (inline.size() > LARGEST_IN_LEASE) {
      write(id, manifest);
      inline = Bytes.EMPTY;
    }
    master.leases().grant(id, master.limits().lease(), inline);
    return new Held(id, manifest);
  }

  /** A manifest without a lease is garbage, so it is written first, in the table's turn. */
  private void write(LeaseId id, Manifest manifest) throws IOException {
    manifest.write(master.folders().fs(), master.folders().path(Folders.manifest(id)));
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
