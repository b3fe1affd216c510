package dev.ebla.client;

import com.google.protobuf.ByteString;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Connection;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.CreateTableRequest;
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

  /** The table's tablets in key order. Waits until each has a server. */
  public List<TabletLocation> tablets(String name) {
    return connection.tabletsOf(describeTable(name));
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
