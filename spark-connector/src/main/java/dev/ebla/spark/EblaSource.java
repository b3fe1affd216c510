package dev.ebla.spark;

import dev.ebla.spark.cluster.ClusterConnection;
import dev.ebla.spark.cluster.Version;
import dev.ebla.spark.table.EblaTable;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A table without a catalog: {@code spark.read().format("ebla").option("cluster", …).load(name)}.
 * The option {@code versionAsOf} names a snapshot, which with {@code root} in place of {@code
 * cluster} is read from the files alone. {@code view} is {@code cells} or {@code changes}.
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
    return EblaTable.of(versionOf(options), options.getOrDefault("view", ""));
  }

  private static Version versionOf(CaseInsensitiveStringMap options) {
    String address = options.get("cluster");
    String root = options.get("root");
    String snapshot = options.get("versionAsOf");
    String table = options.getOrDefault("table", options.get("path"));
    if (options.containsKey("timestampAsOf")) {
      throw new IllegalArgumentException("Ebla keeps named snapshots; give one as 'versionAsOf'");
    }
    if (snapshot != null && root != null) {
      JavaSparkContext spark =
          JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext());
      Version.Named stored =
          Version.Named.stored(spark, new org.apache.hadoop.fs.Path(root).toUri(), snapshot);
      return table == null ? stored : stored.checkIsOf(table, -1);
    }
    if (address == null || table == null) {
      throw new IllegalArgumentException(
          "format 'ebla' needs option(\"cluster\", \"ebla://host:port\"), and a table's name to load or save; or the options 'root' and 'versionAsOf'");
    }
    ClusterConnection cluster = ClusterConnection.to(address);
    Version.Live live = new Version.Live(cluster, cluster.client.admin().describeTable(table));
    return snapshot == null ? live : live.at(snapshot);
  }
}
