package dev.ebla.benchmarks.hbase;

import dev.ebla.benchmarks.serving.ServingStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** The paper's benchmarks on HBase. */
record HBaseServing(Connection connection, Admin admin) implements ServingStore {
  private static final byte[] COLUMN = {'d'};

  @Override
  public void create(String table, List<byte[]> splits) throws IOException {
    admin.createTable(
        TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
            .setSplitEnabled(false)
            .setDurability(Durability.FSYNC_WAL)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(COLUMN))
            .build(),
        splits.toArray(byte[][]::new));
  }

  @Override
  public void flush(String table) throws IOException {
    admin.flush(TableName.valueOf(table));
  }

  @Override
  public Client client(String table) throws IOException {
    return new TableClient(connection.getTable(TableName.valueOf(table)));
  }

  private record TableClient(Table table) implements Client {
    @Override
    public void put(Entry entry) throws IOException {
      table.put(toPut(entry));
    }

    @Override
    public void putAll(List<Entry> entries) throws IOException {
      table.put(entries.stream().map(TableClient::toPut).toList());
    }

    @Override
    public ByteBuffer get(byte[] key) throws IOException {
      return value(table.get(new Get(key)));
    }

    @Override
    public void scan(byte[] from, byte[] to, Consumer<ByteBuffer> values) throws IOException {
      Scan scan =
          new Scan().withStartRow(from).withStopRow(to).setCaching(5_000).setCacheBlocks(false);
      try (ResultScanner scanner = table.getScanner(scan)) {
        scanner.forEach(result -> values.accept(value(result)));
      }
    }

    @Override
    public void close() throws IOException {
      table.close();
    }

    private static Put toPut(Entry entry) {
      return new Put(entry.key()).addColumn(COLUMN, COLUMN, entry.value());
    }

    private static ByteBuffer value(Result result) {
      Cell cell = result.rawCells()[0];
      return ByteBuffer.wrap(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    }
  }
}
