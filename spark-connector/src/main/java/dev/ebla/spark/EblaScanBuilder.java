package dev.ebla.spark;

import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TypedSchema;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/**
 * Narrows a scan to columns and key ranges. Spark still applies every predicate to what is read.
 */
final class EblaScanBuilder implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final ClusterConnection cluster;
  private final TableDescriptor table;
  private final TypedSchema schema;
  private List<Field> fields;
  private RowSet rows = RowSet.ALL;

  EblaScanBuilder(ClusterConnection cluster, TableDescriptor table) {
    this.cluster = cluster;
    this.table = table;
    this.schema = table.schema().requireTyped();
    this.fields = schema.fields();
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    rows = rows.intersect(KeyRanges.of(schema, List.of(predicates)));
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return new Predicate[0];
  }

  @Override
  public void pruneColumns(StructType required) {
    fields = Arrays.stream(required.fieldNames()).map(schema::field).toList();
  }

  @Override
  public Scan build() {
    return new EblaScan(
        cluster, table.name(), fields, rows, cluster.snapshots.claim(cluster, table, rows));
  }
}
