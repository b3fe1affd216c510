package dev.ebla.spark;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A table without a catalog: {@code spark.read().format("ebla").option("cluster", …).load(name)}.
 */
public final class EblaSource implements TableProvider, DataSourceRegister {
  @Override
  public String shortName() {
    return "ebla";
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return open(options).struct();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return open(new CaseInsensitiveStringMap(options));
  }

  private static EblaTable open(CaseInsensitiveStringMap options) {
    String address = options.get("cluster");
    String table = options.getOrDefault("table", options.get("path"));
    if (address == null || table == null) {
      throw new IllegalArgumentException(
          "format 'ebla' needs option(\"cluster\", \"ebla://host:port\"), and a table's name to load or save");
    }
    ClusterConnection cluster = ClusterConnection.to(address);
    return new EblaTable(cluster, cluster.client.admin().describeTable(table));
  }
}
