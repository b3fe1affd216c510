package dev.ebla.benchmarks.hbase;

import dev.ebla.benchmarks.input.VersionedCells;
import dev.ebla.benchmarks.input.VersionedCells.Cell;
import dev.ebla.benchmarks.trial.Trial;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.mapreduce.Export;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.util.ToolRunner;

/** Fills a table of two regions, and runs HBase's own Export job on it. */
final class HBaseExport {
  private static final TableName TABLE = TableName.valueOf("exported");
  private static final int VERSIONS = 3;

  private HBaseExport() {}

  static void run(Trial trial, Connection connection) throws Exception {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(TABLE);
    for (String family : VersionedCells.FAMILIES) {
      table.setColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family))
              .setMaxVersions(VERSIONS)
              .build());
    }
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(table.build(), new byte[][] {{(byte) 0x80}});
    }
    int rows = trial.effort().rowsOr(VersionedCells.USUAL_ROWS);
    try (BufferedMutator out = connection.getBufferedMutator(TABLE)) {
      for (int row = 0; row < rows; row++) {
        out.mutate(put(VersionedCells.row(row, rows)));
      }
    }
    Configuration conf = new Configuration(connection.getConfiguration());
    conf.set("fs.defaultFS", "file:///");
    String[] args = {TABLE.getNameAsString(), trial.hdfs() + VersionedCells.EXPORT, "" + VERSIONS};
    if (ToolRunner.run(conf, new Export(), args) != 0) {
      throw new IllegalStateException("HBase's Export job failed");
    }
  }

  private static Put put(List<Cell> cells) {
    Put put = new Put(Bytes.fromHex(cells.get(0).row()));
    for (Cell cell : cells) {
      put.addColumn(
          Bytes.toBytes(cell.family()),
          Bytes.fromHex(cell.qualifier()),
          cell.millis(),
          Bytes.fromHex(cell.value()));
    }
    return put;
  }
}
