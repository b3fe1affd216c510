package dev.ebla.client;

import com.google.protobuf.ByteString;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.EventLog;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.CreateTableRequest;
import dev.ebla.protocol.wire.DrainRequest;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.SplitTableRequest;
import dev.ebla.protocol.wire.TableName;
import dev.ebla.protocol.wire.TableRequest;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Creates, drops and looks after tables. */
public final class Admin {
  private static final int NAMES_SUGGESTED = 20;

  private final Connection connection;

  Admin(Connection connection) {
    this.connection = connection;
  }

  /** Creates a table with a tablet boundary at each of {@code splits}, in any order. */
  public TableDescriptor createTable(String name, TableSchema schema, List<Bytes> splits) {
    CreateTableRequest request =
        CreateTableRequest.newBuilder()
            .setTable(Packing.packTable(new TableDescriptor(0, name, schema)))
            .addAllSplits(splits.stream().map(Packing::wrap).toList())
            .setRequestId(UUID.randomUUID().toString())
            .build();
    return Packing.table(connection.askMaster(master -> master.createTable(request)).getTable());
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

  /** Jobs that already hold a snapshot of the table can finish reading it. */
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
        .map(
            one ->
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

  private TableRequest requestFor(String name) {
    return TableRequest.newBuilder().setTableId(describeTable(name).id()).build();
  }
}
