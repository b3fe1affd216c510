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
import dev.ebla.server.node.Rpc;
import dev.ebla.storage.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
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
 *
 * <p>A clone refers to files in other tables' folders, under a <em>loan</em> from each. A folder's
 * borrowers are marked with its own table, in all their turns.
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
    Marking marking = new Marking(tableId);
    Set<String> garbage = marking.garbage;
    // Most passes find nothing, and need not trouble the servers or wait for a turn.
    marking.markTablets(master.metadata().tabletsOf(tableId));
    if (!garbage.isEmpty()) {
      marking.markBorrowersAndLeases();
    }
    if (!garbage.isEmpty() && !inTurns(marking.users, marking::markAll)) {
      return;
    }
    deleteEach(garbage);
    removeEmptyFolders(tableId);
  }

  /** Folders are listed before leases, and a lease is granted before its folder is made. */
  void sweepStaging() throws IOException, InterruptedException {
    List<String> staged = names(Folders.STAGING);
    Set<LeaseId> leased = Set.copyOf(master.leases().all());
    List<String> abandoned =
        staged.stream()
            .filter(name -> LeaseId.tryParse(name).filter(id -> !leased.contains(id)).isPresent())
            .map(name -> Folders.STAGING + "/" + name)
            .toList();
    if (!abandoned.isEmpty()) {
      checkStillMaster();
      deleteEach(abandoned);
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

  /** A job may have left something that the servers' user cannot delete. The rest still goes. */
  private void deleteEach(Collection<String> names) throws InterruptedException {
    names.forEach(name -> LOG.debug("Deleting {}", name));
    Janitor.runAll(names.stream().<Rpc.Action>map(name -> () -> folders.delete(name)).toList());
  }

  /** Turns are always taken in the order of the tables' ids. */
  private boolean inTurns(List<Long> tableIds, MasterState.Step<Boolean> work)
      throws IOException, InterruptedException {
    return tableIds.isEmpty()
        ? work.run()
        : master.inTurn(tableIds.get(0), () -> inTurns(tableIds.subList(1, tableIds.size()), work));
  }

  /** One pass over one table's folder. */
  private final class Marking {
    final Set<String> garbage;

    /** The table, and then its borrowers, which are all younger. */
    List<Long> users;

    private final long tableId;
    private final Set<LeaseId> seen = new HashSet<>();
    private final Set<Long> seenUsing = new HashSet<>();

    Marking(long tableId) throws IOException {
      this.tableId = tableId;
      this.garbage = new HashSet<>(folders.filesUnder(Folders.table(tableId)).keySet());
      this.users = List.of(tableId);
    }

    void markBorrowersAndLeases() throws IOException {
      List<LeaseId> leases = master.leases().all();
      users = usersIn(leases);
      for (long borrower : users.subList(1, users.size())) {
        markTablets(master.metadata().tabletsOf(borrower));
      }
      markLeased(leases);
    }

    /** Takes from the garbage every file that is referred to. False voids the pass. */
    boolean markAll() throws IOException {
      Set<String> answered = markPinned(garbage);
      for (long user : users) {
        boolean exists = MetadataRows.isSystem(user) || master.catalog().byId(user).isPresent();
        List<TabletRecord> tablets = master.metadata().tabletsOf(user);
        // An owner that did not answer may be about to record a file that it has written.
        if (exists
            && !(Metadata.isWhole(tablets)
                && tablets.stream().allMatch(t -> t.isServedBy(answered)))) {
          return false;
        }
        markTablets(tablets);
      }
      List<LeaseId> leases = master.leases().all();
      if (!usersIn(leases).equals(users)) {
        return false;
      }
      markLeased(leases);
      markPinned(garbage);
      checkStillMaster();
      for (long user : users) {
        if (user != tableId && !seenUsing.contains(user)) {
          master.leases().end(LeaseId.ofLoan(tableId, user));
        }
      }
      return true;
    }

    void markTablets(List<TabletRecord> tablets) {
      tablets.forEach(tablet -> mark(tablet.tableId(), tablet.allSlices()));
    }

    private List<Long> usersIn(List<LeaseId> leases) {
      Stream<Long> borrowers =
          leases.stream()
              .filter(lease -> lease.tableId() == tableId && lease.kind() == LeaseId.Kind.LOAN)
              .map(LeaseId::borrowerId);
      return Stream.concat(Stream.of(tableId), borrowers.sorted()).toList();
    }

    /** What a lease holds never changes, so one that has been seen is not read again. */
    private void markLeased(List<LeaseId> leases) throws IOException {
      for (LeaseId lease : leases) {
        if (users.contains(lease.tableId()) && seen.add(lease)) {
          if (lease.hasManifest()) {
            markManifest(lease);
          } else {
            garbage.removeIf(file -> file.startsWith(Folders.loaded(lease) + "/"));
          }
        }
      }
    }

    private void markManifest(LeaseId lease) throws IOException {
      Optional<Bytes> inline = master.leases().manifestOf(lease);
      if (inline.isPresent()) { // or it has been released since it was listed
        garbage.remove(Folders.manifest(lease));
        Manifest.read(inline.get(), folders.fs(), folders.path(Folders.manifest(lease)))
            .tablets()
            .forEach(tablet -> mark(lease.tableId(), tablet.stack().slices()));
      }
    }

    private void mark(long user, List<Slice> slices) {
      for (Slice slice : slices) {
        garbage.remove(slice.file());
        if (Folders.tableOf(slice.file()) == tableId) {
          seenUsing.add(user);
        }
      }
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
      if (child.isDirectory()
          && folders.filesUnder(load).isEmpty()
          && LeaseId.tryParse(child.getPath().getName())
              .filter(master.leases()::exists)
              .isEmpty()) {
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
}
