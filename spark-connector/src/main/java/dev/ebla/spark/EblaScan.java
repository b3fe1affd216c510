package dev.ebla.spark;

import dev.ebla.batch.read.Split;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.types.SparkTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** A read of some fields and rows of one snapshot. */
final class EblaScan implements Scan, Batch {
  private static final int RANGES_SHOWN = 4;

  /** Two splits for each core even out those that are slow. */
  private static final int SPLITS_PER_CORE = 2;

  /** A {@link Split}, encoded. */
  record Partition(byte[] split, String host) implements InputPartition {
    @Override
    public String[] preferredLocations() {
      return new String[] {host};
    }
  }

  private final ClusterConnection cluster;
  private final String table;
  private final List<Field> fields;
  private final RowSet rows;
  private final SharedSnapshots.Claim snapshot;

  EblaScan(
      ClusterConnection cluster,
      String table,
      List<Field> fields,
      RowSet rows,
      SharedSnapshots.Claim snapshot) {
    this.cluster = cluster;
    this.table = table;
    this.fields = fields;
    this.rows = rows;
    this.snapshot = snapshot;
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.structOf(fields);
  }

  @Override
  public String description() {
    int count = rows.ranges().size();
    return "Ebla %s, %d key ranges: %s"
        .formatted(table, count, rows.ranges().subList(0, Math.min(count, RANGES_SHOWN)));
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    int tasks = SPLITS_PER_CORE * cluster.spark.defaultParallelism();
    try {
      return snapshot
          .open()
          .snapshot()
          .splits(rows, tasks, SQLConf.get().filesMaxPartitionBytes())
          .stream()
          .map(split -> new Partition(split.encode(), split.host()))
          .toArray(InputPartition[]::new);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    String[] names = fields.stream().map(Field::name).toArray(String[]::new);
    return new EblaReaderFactory(cluster.hadoopConf, names, snapshot);
  }
}
