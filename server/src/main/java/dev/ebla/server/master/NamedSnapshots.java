package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Folders;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;

/**
 * The snapshots that users take, list, delete, clone and restore. A snapshot is its lease. This
 * object's monitor keeps names unique, and is taken last.
 */
final class NamedSnapshots {
  private static final Duration FOR_EVER = ChronoUnit.MILLENNIA.getDuration().multipliedBy(100);

  private final MasterState master;
  private final Snapshots snapshots;
  private final Tables tables;
  private final Alters alters;

  NamedSnapshots(MasterState master, Tables tables, Alters alters) {
    this.master = master;
    this.snapshots = new Snapshots(master);
    this.tables = tables;
    this.alters = alters;
  }

  SnapshotInfo create(long tableId, String name, String requestId)
      throws IOException, InterruptedException {
    Names.check("snapshot", name);
    if (name.startsWith(Snapshots.AUTOMATIC)) {
      throw new IllegalArgumentException(
          "names that start with '" + Snapshots.AUTOMATIC + "' are for automatic snapshots");
    }
    LeaseId id = LeaseId.ofName(tableId, name, requestId);
    if (list(name).isEmpty()) {
      master.inTurn(tableId, () -> keepIfAbsent(id, name, snapshots.take(tableId, RowSet.ALL)));
    }
    return master
        .leases()
        .labelOf(id)
        .orElseThrow(() ->
            new EblaException(
                Code.ALREADY_EXISTS,
                "snapshot '" + name + "' already exists; delete it, or choose another name"));
  }

  /** Those with the name, or all if it is empty; oldest first. */
  List<SnapshotInfo> list(String name) {
    boolean any = name.isEmpty();
    return master.leases().all().stream()
        .filter(lease ->
            lease.kind() == LeaseId.Kind.NAMED
                ? any || lease.isNamed(name)
                : lease.isAutomatic() && (any || name.startsWith(Snapshots.AUTOMATIC)))
        .flatMap(lease -> master.leases().labelOf(lease).stream())
        .filter(snapshot -> any || snapshot.name().equals(name))
        .sorted(Comparator.comparing(SnapshotInfo::taken).thenComparing(SnapshotInfo::name))
        .toList();
  }

  /** Does nothing if the snapshot is gone. */
  synchronized void delete(LeaseId id) throws IOException {
    Optional<SnapshotInfo> snapshot = master.leases().labelOf(id);
    if (snapshot.isPresent()) {
      master.leases().end(id);
      if (id.kind() == LeaseId.Kind.NAMED) {
        master.folders().delete(Manifest.fileOf(snapshot.get().name()));
      }
    }
  }

  /** Creates a table that shares the snapshot's files. */
  TableDescriptor clone(LeaseId id, String name, String requestId)
      throws IOException, InterruptedException {
    // The collector of every folder that the snapshot has files in waits for this turn.
    return master.inTurn(
        id.tableId(),
        () -> {
          Manifest manifest = snapshots.read(id);
          Set<Long> lenders =
              manifest.tablets().stream()
                  .flatMap(tablet -> tablet.stack().slices().stream())
                  .map(Slice::file)
                  .map(Folders::tableOf)
                  .collect(Collectors.toSet());
          return tables.create(
              name,
              manifest,
              requestId,
              table ->
                  lenders.forEach(
                      lender -> master.leases().grant(LeaseId.ofLoan(lender, table), FOR_EVER)));
        });
  }

  /** If the snapshot's table is gone, a clone takes its name, in place of any table that has it. */
  void restore(LeaseId id, String requestId) throws IOException, InterruptedException {
    if (master.isLive(id.tableId())) {
      alters.restore(id, requestId);
      return;
    }
    String name = snapshots.read(id).table().name();
    if (master.catalog().byName(name).filter(t -> t.requestId().equals(requestId)).isEmpty()) {
      String staged = Names.staged(requestId);
      tables.rename(clone(id, staged, requestId).id(), name, true);
    }
  }

  /** Deletes the manifests that a creation or a deletion that was cut short has left. */
  synchronized void sweep() throws IOException {
    List<FileStatus> files = master.folders().list(Manifest.NAMED_FOLDER);
    Set<String> wanted =
        master.leases().all().stream()
            .filter(lease -> lease.kind() == LeaseId.Kind.NAMED)
            .flatMap(lease -> master.leases().labelOf(lease).stream())
            .map(snapshot -> Manifest.fileOf(snapshot.name()))
            .collect(Collectors.toSet());
    for (FileStatus status : files) {
      String file = Manifest.NAMED_FOLDER + "/" + status.getPath().getName();
      if (file.endsWith(".manifest") && !wanted.contains(file)) {
        master.zk().change().commit(); // fails if another master may have created it
        master.folders().delete(file);
      }
    }
  }

  private synchronized boolean keepIfAbsent(LeaseId id, String name, Manifest manifest)
      throws IOException {
    boolean absent = list(name).isEmpty();
    if (absent) {
      manifest.write(master.folders().fs(), master.folders().path(Manifest.fileOf(name)));
      snapshots.keep(id, name, SnapshotInfo.Cause.USER, manifest, FOR_EVER);
    }
    return absent;
  }
}
