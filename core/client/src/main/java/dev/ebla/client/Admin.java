package dev.ebla.client;

import com.google.protobuf.ByteString;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.EventLog;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.SchemaChange;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.AlterTableRequest;
import dev.ebla.protocol.wire.BeginLoadRequest;
import dev.ebla.protocol.wire.CommitLoadRequest;
import dev.ebla.protocol.wire.CreateSnapshotRequest;
import dev.ebla.protocol.wire.CreateTableRequest;
import dev.ebla.protocol.wire.DrainRequest;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.RenameTableRequest;
import dev.ebla.protocol.wire.SnapshotList;
import dev.ebla.protocol.wire.SnapshotName;
import dev.ebla.protocol.wire.SnapshotRequest;
import dev.ebla.protocol.wire.SplitTableRequest;
import dev.ebla.protocol.wire.TableName;
import dev.ebla.protocol.wire.TableRequest;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Creates, alters, drops and looks after tables and their snapshots. */
public final class Admin {
  private static final int NAMES_SUGGESTED = 20;

  private final Connection connection;

  Admin(Connection connection) {
    this.connection = connection;
  }

  /** Creates a table with a tablet boundary at each of {@code splits}, and at each salt bucket. */
  public TableDescriptor createTable(String name, TableSchema schema, List<Bytes> splits) {
    Names.checkNewTable(name);
    return create(name, schema, splits);
  }

  /**
   * Creates a table under a hidden name, by which it can be filled and then given to {@link
   * #publishTable} or {@link #dropTable}. It is dropped once no load has run on it for {@code
   * job.lease}.
   */
  public TableDescriptor stageTable(TableSchema schema, List<Bytes> splits) {
    return create(Names.staged(newRequestId()), schema, splits);
  }

  /**
   * Gives a staged table its name.
   *
   * @param replace whether a table that has the name is dropped, in the same step
   */
  public void publishTable(String stagedName, String name, boolean replace) {
    RenameTableRequest request =
        RenameTableRequest.newBuilder()
            .setTableId(describeTable(stagedName).id())
            .setName(name)
            .setReplace(replace)
            .build();
    connection.askMaster(master -> master.renameTable(request));
  }

  /** Open tables, running jobs and snapshots go by a table's id, and are not disturbed. */
  public void renameTable(String from, String to) {
    publishTable(from, to, false);
  }

  /**
   * Changes a table's schema in all its tablets at once, while it is served. Loosening a rule or
   * moving a family rewrites the locality groups concerned first, and takes as long as that.
   *
   * @param change is run again if another alter comes between
   */
  public TableDescriptor alterTable(String name, Consumer<SchemaChange> change) {
    while (true) {
      TableDescriptor table = describeTable(name);
      SchemaChange steps = SchemaChange.of(table.schema());
      change.accept(steps);
      AlterTableRequest request =
          AlterTableRequest.newBuilder()
              .setExpected(Packing.packTable(table))
              .setWanted(Packing.packTable(new TableDescriptor(table.id(), name, steps.build())))
              .setRequestId(newRequestId())
              .build();
      try {
        return Packing.table(connection.askMaster(master -> master.alterTable(request)).getTable());
      } catch (EblaException e) {
        if (e.code() != Code.CONFLICT) {
          throw e;
        }
      }
    }
  }

  /**
   * Deletes rows from all tablets at once. It rewrites no file, and leaves an automatic snapshot.
   */
  public void deleteRows(String name, RowSet rows) {
    BeginLoadRequest begin =
        BeginLoadRequest.newBuilder().setTableId(describeTable(name).id()).build();
    CommitLoadRequest commit =
        CommitLoadRequest.newBuilder()
            .setAttemptId(connection.askMaster(master -> master.beginLoad(begin)).getAttemptId())
            .setSlices(Packing.pack(SliceStack.EMPTY::writeTo))
            .setOverwrite(Packing.packRows(rows))
            .build();
    connection.askMaster(master -> master.commitLoad(commit));
  }

  /** The committed loads that have ids, and the attempts that are still open; oldest first. */
  public List<LoadInfo> loads(String name) {
    TableRequest request = requestFor(name);
    return connection.askMaster(master -> master.listLoads(request)).getLoadsList().stream()
        .map(one ->
            new LoadInfo(one.getId(), one.getCommitted(), SnapshotInfo.instant(one.getMicros())))
        .toList();
  }

  /** Keeps the table as it is now, until the snapshot is deleted. No data is copied. */
  public SnapshotInfo createSnapshot(String table, String name) {
    CreateSnapshotRequest request =
        CreateSnapshotRequest.newBuilder()
            .setTableId(describeTable(table).id())
            .setName(name)
            .setRequestId(newRequestId())
            .build();
    return unpack(connection.askMaster(master -> master.createSnapshot(request))).get(0);
  }

  /** The snapshots of all tables, automatic ones included, oldest first. */
  public List<SnapshotInfo> snapshots() {
    return snapshotsNamed("");
  }

  /** Fails with {@link Code#NOT_FOUND} if there is no such snapshot. */
  public SnapshotInfo describeSnapshot(String name) {
    return snapshotsNamed(name).stream()
        .filter(snapshot -> snapshot.name().equals(name))
        .findFirst()
        .orElseThrow(() ->
            new EblaException(
                Code.NOT_FOUND,
                "no snapshot is named '" + name + "'; 'ebla snapshot list' shows them"));
  }

  /** Its clones, and jobs that have opened it, are not harmed. */
  public void deleteSnapshot(String name) {
    SnapshotRequest request = requestFor(describeSnapshot(name)).build();
    connection.askMaster(master -> master.deleteSnapshot(request));
  }

  /**
   * Gives the snapshot's table the schema and rows that it had then, in one step, after an
   * automatic snapshot. If that table is gone, a clone takes its name, in place of any table that
   * has it.
   */
  public void restoreSnapshot(String name) {
    SnapshotRequest request = requestFor(describeSnapshot(name)).build();
    connection.askMaster(master -> master.restoreSnapshot(request));
  }

  /** Creates a table that starts as the snapshot, and shares its files. */
  public TableDescriptor cloneSnapshot(String name, String newTable) {
    return clone(describeSnapshot(name), newTable);
  }

  /** Brings back the table that was last dropped under this name, with a new id. */
  public TableDescriptor undropTable(String name) {
    SnapshotInfo last =
        snapshots().stream()
            .filter(one -> one.cause() == SnapshotInfo.Cause.DROP && one.table().equals(name))
            .reduce((older, newer) -> newer)
            .orElseThrow(() ->
                new EblaException(
                    Code.NOT_FOUND,
                    "no dropped table named '"
                        + name
                        + "' is kept; 'ebla snapshot list' shows what is"));
    return clone(last, name);
  }

  public Optional<TableDescriptor> findTable(String name) {
    TableName request = TableName.newBuilder().setName(name).build();
    ByteString table = connection.askAny(server -> server.findTable(request)).getTable();
    return table.isEmpty() ? Optional.empty() : Optional.of(Packing.table(table));
  }

  /** Fails with {@link Code#NOT_FOUND} if there is no such table. */
  public TableDescriptor describeTable(String name) {
    return findTable(name).orElseThrow(() -> noSuchTable(name));
  }

  /** The tables' names, sorted. */
  public List<String> tables() {
    return List.copyOf(
        connection.askAny(any -> any.listTables(Nothing.getDefaultInstance())).getNamesList());
  }

  /** Leaves an automatic snapshot. Jobs that are reading the table can finish. */
  public void dropTable(String name) {
    TableRequest request = requestFor(name);
    connection.askMaster(master -> master.dropTable(request));
  }

  /** Writes the table's memtables to SSTables. */
  public void flush(String name) {
    TableRequest request = requestFor(name);
    connection.askMaster(master -> master.flushTable(request));
  }

  /** Makes each key the start of a tablet, if it is not one already. No data is rewritten. */
  public void split(String name, List<Bytes> keys) {
    SplitTableRequest request =
        SplitTableRequest.newBuilder()
            .setTableId(describeTable(name).id())
            .addAllKeys(keys.stream().map(Packing::wrap).toList())
            .build();
    connection.askMaster(master -> master.splitTable(request));
  }

  /**
   * Rewrites each locality group of each tablet as one SSTable, without deleted and collected
   * cells, and returns when that is done. Reads and writes go on.
   */
  public void compact(String name) {
    TableRequest request = requestFor(name);
    connection.askMaster(master -> master.compactTable(request));
  }

  /** Joins adjacent tablets, up to half the size at which they split. No data is rewritten. */
  public void merge(String name) {
    TableRequest request = requestFor(name);
    connection.askMaster(master -> master.mergeTable(request));
  }

  /**
   * Moves every tablet off a server, which then gets no more until it is restarted.
   *
   * @param server its host:port, as {@link #tablets} gives it
   */
  public void drain(String server) {
    DrainRequest request = DrainRequest.newBuilder().setServer(server).build();
    connection.askMaster(master -> master.drainServer(request));
  }

  /** The table's tablets in key order. Waits until each has a server. */
  public List<TabletLocation> tablets(String name) {
    return connection.tabletsOf(describeTable(name));
  }

  /** The latest events of each of the table's tablets: by tablet, and then oldest first. */
  public List<TabletEvent> events(String name) {
    return EventLog.of(connection, describeTable(name).id());
  }

  /** The tablet servers that hold their locks, by address. */
  public List<ServerStatus> servers() {
    return connection
        .askMaster(master -> master.listServers(Nothing.getDefaultInstance()))
        .getServersList()
        .stream()
        .map(one ->
            new ServerStatus(
                one.getAddress(),
                ServerStatus.State.valueOf(one.getState().name()),
                one.getTablets(),
                one.getRequests(),
                one.getMemtableBytes()))
        .toList();
  }

  private EblaException noSuchTable(String name) {
    List<String> names = tables();
    String others =
        names.isEmpty() || names.size() > NAMES_SUGGESTED ? "" : ", or use one of " + names;
    return new EblaException(
        Code.NOT_FOUND, "no table is named '" + name + "'; create it" + others);
  }

  private TableDescriptor create(String name, TableSchema schema, List<Bytes> splits) {
    CreateTableRequest request =
        CreateTableRequest.newBuilder()
            .setTable(Packing.packTable(new TableDescriptor(0, name, schema)))
            .addAllSplits(splits.stream().map(Packing::wrap).toList())
            .setRequestId(newRequestId())
            .build();
    return Packing.table(connection.askMaster(master -> master.createTable(request)).getTable());
  }

  private TableDescriptor clone(SnapshotInfo snapshot, String newTable) {
    Names.checkNewTable(newTable);
    SnapshotRequest request = requestFor(snapshot).setNewTable(newTable).build();
    return Packing.table(connection.askMaster(master -> master.cloneSnapshot(request)).getTable());
  }

  private List<SnapshotInfo> snapshotsNamed(String name) {
    SnapshotName request = SnapshotName.newBuilder().setName(name).build();
    return unpack(connection.askMaster(master -> master.listSnapshots(request)));
  }

  private static List<SnapshotInfo> unpack(SnapshotList list) {
    return list.getSnapshotsList().stream()
        .map(Packing::reader)
        .map(SnapshotInfo::readFrom)
        .toList();
  }

  private static SnapshotRequest.Builder requestFor(SnapshotInfo snapshot) {
    return SnapshotRequest.newBuilder().setId(snapshot.id()).setRequestId(newRequestId());
  }

  private static String newRequestId() {
    return UUID.randomUUID().toString();
  }

  private TableRequest requestFor(String name) {
    return TableRequest.newBuilder().setTableId(describeTable(name).id()).build();
  }
}
