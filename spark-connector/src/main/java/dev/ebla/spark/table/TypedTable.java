package dev.ebla.spark.table;

import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.spark.cluster.Version;
import dev.ebla.spark.read.FieldsView;
import dev.ebla.spark.write.RowCommand;
import dev.ebla.spark.write.Target;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** A live typed table, whose rows can also be deleted, updated and merged one by one. */
class TypedTable extends WritableTable
    implements SupportsRowLevelOperations, SupportsMetadataColumns {
  /** Each range that is dropped cuts every slice under it in two. */
  private static final int MOST_RANGES_DROPPED = 256;

  TypedTable(Version.Live version) {
    super(new Target(version, new FieldsView(version)));
  }

  /** Single rows are better left to tombstones. */
  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    return target
        .rowsWhere(predicates)
        .map(RowSet::ranges)
        .filter(all ->
            all.size() <= MOST_RANGES_DROPPED && all.stream().noneMatch(RowRange::isSingleRow))
        .isPresent();
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new RowCommand(target, info.command());
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {new Hidden(FieldsView.STORED.name(), DataTypes.BinaryType)};
  }

  private record Hidden(String name, DataType dataType) implements MetadataColumn {}
}
