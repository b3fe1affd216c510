package dev.ebla.spark;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * An atomic upsert or overwrite. It is a V1 write, because only that gets the whole query and so
 * can shuffle columns; a V2 write has Spark shuffle rows, which alone takes longer than this load.
 */
final class EblaWriteBuilder implements SupportsTruncate {
  private final ClusterConnection cluster;
  private final TableDescriptor table;
  private LoadOptions options = LoadOptions.upsert();

  EblaWriteBuilder(
      ClusterConnection cluster, TableDescriptor table, CaseInsensitiveStringMap given) {
    this.cluster = cluster;
    this.table = table;
    if (given.containsKey("load-id")) {
      options = options.withLoadId(given.get("load-id"));
    }
  }

  @Override
  public WriteBuilder truncate() {
    options = options.overwriting(RowSet.ALL);
    return this;
  }

  @Override
  public Write build() {
    V1Write write = () -> (rows, overwrite) -> load(rows);
    return write;
  }

  private void load(Dataset<Row> rows) {
    try (Load load = Load.begin(cluster.client, table.name(), options)) {
      if (load.plan().table().id() != table.id()) {
        throw new IllegalStateException(
            "table '" + table.name() + "' was dropped and created again");
      }
      if (!load.plan().alreadyCommitted()) {
        load.commit(new ColumnExchange(cluster, load, writtenFields(rows)).stage(rows));
      }
    }
  }

  /**
   * The positions of the fields that the write names. Spark fills in the others with null literals,
   * which would erase what they should keep. It labels those with the column's metadata, and a
   * user's own null has none.
   */
  private int[] writtenFields(Dataset<Row> rows) {
    List<Field> fields = table.schema().requireTyped().fields();
    return IntStream.range(0, fields.size())
        .filter(
            i ->
                !(fields.get(i) instanceof Field.Column
                    && rows.queryExecution().analyzed() instanceof Project project
                    && project.projectList().apply(i) instanceof Alias alias
                    && alias.explicitMetadata().isDefined()
                    && alias.child() instanceof Literal literal
                    && literal.value() == null))
        .toArray();
  }
}
