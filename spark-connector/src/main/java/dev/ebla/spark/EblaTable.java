package dev.ebla.spark;

import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.spark.types.SparkTypes;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A typed table, as one query or DataFrame refers to it. */
class EblaTable implements SupportsRead, SupportsWrite {
  final ClusterConnection cluster;

  private final TableDescriptor table;

  EblaTable(ClusterConnection cluster, TableDescriptor table) {
    if (table.schema().typed() == null) {
      throw new IllegalArgumentException(
          "table '"
              + table.name()
              + "' has raw cells, and Spark needs typed columns; read it with ebla scan, the Java client or MapReduce");
    }
    this.cluster = cluster;
    this.table = table;
  }

  StructType struct() {
    return SparkTypes.structOf(table.schema().requireTyped().fields());
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public Column[] columns() {
    return table.schema().requireTyped().fields().stream()
        .map(f -> Column.create(f.name(), SparkTypes.toSpark(f.type()), f instanceof Field.Column))
        .toArray(Column[]::new);
  }

  @Override
  public Map<String, String> properties() {
    return TableDefinition.propertiesOf(table.schema());
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(
        TableCapability.BATCH_READ,
        TableCapability.BATCH_WRITE,
        TableCapability.V1_BATCH_WRITE,
        TableCapability.TRUNCATE);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new EblaScanBuilder(cluster, table);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new EblaWriteBuilder(cluster, table, info.options());
  }
}
