package dev.ebla.spark.table;

import dev.ebla.client.Admin;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.spark.cluster.ClusterConnection;
import dev.ebla.spark.cluster.Version;
import java.util.List;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The table of a {@code CREATE} or {@code REPLACE}, which gets its name once it has its rows. */
public final class NewTable extends TypedTable implements StagedTable {
  private final Admin admin;
  private final String finalName;
  private final boolean replaces;

  public NewTable(ClusterConnection cluster, TableSchema schema, String name, boolean replaces) {
    super(stage(cluster, schema, name));
    this.admin = cluster.client.admin();
    this.finalName = name;
    this.replaces = replaces;
  }

  private static Version.Live stage(ClusterConnection cluster, TableSchema schema, String name) {
    Names.checkNewTable(name);
    return new Version.Live(cluster, cluster.client.admin().stageTable(schema, List.of()));
  }

  @Override
  public String name() {
    return finalName;
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return new CustomTaskMetric[0];
  }

  @Override
  public void commitStagedChanges() {
    admin.publishTable(super.name(), finalName, replaces);
  }

  @Override
  public void abortStagedChanges() {
    admin.findTable(super.name()).ifPresent(staged -> admin.dropTable(staged.name()));
  }
}
