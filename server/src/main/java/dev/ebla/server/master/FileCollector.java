package dev.ebla.server.master;

import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.tablet.Slice;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.FilesInUse;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Folders;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the files that nothing refers to. Whenever it cannot see every reference, it leaves the
 * table's files for the next pass.
 *
 * <p>Files are listed first, so one that is created later is safe. A listed file is then looked for
 * on the servers, in METADATA and the leases, and on the servers again. A writer pins its file
 * until METADATA has it, so a new file is seen at the first or second look. A reader pins a file
 * while METADATA still has it, so an old one is seen at the second or third. Snapshots, loads and
 * splits cannot move a reference meanwhile, because the looks are in the table's turn.
 */
final class FileCollector {
  private static final Logger LOG = LoggerFactory.getLogger(FileCollector.class);

  private final MasterState master;
  private final Folders folders;

  FileCollector(MasterState master) {
    this.master = master;
    this.folders = master.folders();
  }

  List<Long> tablesWithFiles() throws IOException {
    return names(Folders.TABLES).stream()
        .filter(name -> name.matches("\\d{1,18}"))
        .map(Long::valueOf)
        .toList();
  }

  void sweep(long tableId) throws IOException, InterruptedException {
    Set<String> garbage = new HashSet<>(folders.filesUnder(Folders.table(tableId)).keySet());
    // Most passes find nothing, and need not trouble the servers or wait for a turn.
    garbage.removeAll(filesOf(master.metadata().tabletsOf(tableId)));
    Set<LeaseId> seen = new HashSet<>();
    if (!garbage.isEmpty()) {
      markLeased(tableId, garbage, seen);
    }
    if (!garbage.isEmpty() && !master.inTurn(tableId, () -> mark(tableId, garbage, seen))) {
      return;
    }
    for (String file : garbage) {
      LOG.debug("Deleting {}", file);
      folders.delete(file);
    }
    removeEmptyFolders(tableId);
  }

  /** Folders are listed before leases, and a lease is granted before its folder is made. */
  void sweepStaging() throws IOException {
    List<String> staged = names(Folders.STAGING);
    Set<LeaseId> leased = Set.copyOf(master.leases().all());
    for (String name : staged) {
      if (LeaseId.tryParse(name).filter(attempt -> !leased.contains(attempt)).isPresent()) {
        checkStillMaster();
        folders.delete(Folders.STAGING + "/" + name);
      }
    }
  }

  /** Deletes dead servers' logs, once no tablet names them and none is waiting for a server. */
  void sweepLogs() throws IOException {
    List<String> logs = names(Folders.LOGS);
    Set<String> live = master.node().members().liveServers().keySet();
    List<String> dead = logs.stream().filter(log -> !live.contains(serverOf(log))).toList();
    if (dead.isEmpty()) {
      return;
    }
    List<Long> tables = master.catalog().all().stream().map(one -> one.table().id()).toList();
    List<TabletRecord> tablets = new ArrayList<>(master.metadata().tabletsOf(tables));
    tablets.addAll(master.metadata().tabletsOf(MetadataRows.METADATA.id()));
    tablets.addAll(master.metadata().tabletsOf(MetadataRows.ROOT.id()));
    if (tablets.stream().allMatch(tablet -> tablet.isServedBy(live) || tablet.isDamaged())) {
      for (String log : dead) {
        if (tablets.stream().noneMatch(tablet -> tablet.isServedBy(Set.of(serverOf(log))))) {
          folders.delete(Folders.LOGS + "/" + log);
        }
      }
    }
  }

  /** Takes from {@code garbage} every file that is referred to. False voids the pass. */
  private boolean mark(long tableId, Set<String> garbage, Set<LeaseId> seen) throws IOException {
    Set<String> answered = markPinned(garbage);
    boolean exists = MetadataRows.isSystem(tableId) || master.catalog().byId(tableId).isPresent();
    List<TabletRecord> tablets = master.metadata().tabletsOf(tableId);
    // An owner that did not answer may be about to record a file that it has written.
    if (exists
        && !(Metadata.isWhole(tablets) && tablets.stream().allMatch(t -> t.isServedBy(answered)))) {
      return false;
    }
    garbage.removeAll(filesOf(tablets));
    markLeased(tableId, garbage, seen);
    markPinned(garbage);
    checkStillMaster();
    return true;
  }

  /** What a lease holds never changes, so one that has been seen is not read again. */
  private void markLeased(long tableId, Set<String> garbage, Set<LeaseId> seen) throws IOException {
    for (LeaseId lease : master.leases().all()) {
      if (lease.tableId() == tableId && seen.add(lease)) {
        markLeased(lease, garbage);
      }
    }
  }

  private void markLeased(LeaseId lease, Set<String> garbage) throws IOException {
    if (lease.kind() == LeaseId.Kind.LOAD) {
      garbage.removeIf(file -> file.startsWith(Folders.loaded(lease) + "/"));
      return;
    }
    Optional<Bytes> inline = master.leases().manifestOf(lease);
    if (inline.isEmpty()) {
      return; // released since it was listed
    }
    garbage.remove(Folders.manifest(lease));
    Manifest manifest =
        Manifest.read(inline.get(), folders.fs(), folders.path(Folders.manifest(lease)));
    for (Manifest.Tablet tablet : manifest.tablets()) {
      tablet.stack().slices().forEach(slice -> garbage.remove(slice.file()));
    }
  }

  /** Returns the ids of the servers that answered, which is all the live ones. */
  private Set<String> markPinned(Set<String> garbage) {
    List<Future<FilesInUse>> replies = new ArrayList<>();
    for (ServerInfo server : master.node().members().liveServers().values()) {
      replies.add(TabletCalls.stub(master, server).listFilesInUse(Nothing.getDefaultInstance()));
    }
    Set<String> answered = new HashSet<>();
    for (Future<FilesInUse> reply : replies) {
      FilesInUse inUse = Failures.await(reply);
      answered.add(inUse.getServerId());
      inUse.getFilesList().forEach(garbage::remove);
    }
    return answered;
  }

  /** Servers may be about to write in a live table's own folder, so that one stays. */
  private void removeEmptyFolders(long tableId) throws IOException {
    String table = Folders.table(tableId);
    for (FileStatus child : folders.list(table)) {
      String load = table + "/" + child.getPath().getName();
      if (child.isDirectory() && folders.filesUnder(load).isEmpty()) {
        folders.delete(load);
      }
    }
    boolean gone = !MetadataRows.isSystem(tableId) && master.catalog().byId(tableId).isEmpty();
    if (gone && folders.list(table).isEmpty()) {
      folders.delete(table);
    }
  }

  /** What a master saw after it had been replaced proves nothing. */
  private void checkStillMaster() {
    master.zk().change().commit();
  }

  private List<String> names(String folder) throws IOException {
    return folders.list(folder).stream().map(child -> child.getPath().getName()).toList();
  }

  private static String serverOf(String log) {
    return log.endsWith(Folders.FENCED)
        ? log.substring(0, log.length() - Folders.FENCED.length())
        : log;
  }

  private static Set<String> filesOf(List<TabletRecord> tablets) {
    return tablets.stream()
        .flatMap(tablet -> tablet.allSlices().stream())
        .map(Slice::file)
        .collect(Collectors.toSet());
  }
}
