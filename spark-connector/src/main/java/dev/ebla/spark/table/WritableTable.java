package dev.ebla.spark.table;

import dev.ebla.spark.write.EblaWriteBuilder;
import dev.ebla.spark.write.Target;
import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A live table, which also takes upserts, overwrites, streams and deletes of key ranges. */
class WritableTable extends EblaTable implements SupportsWrite, SupportsDeleteV2 {
  final Target target;

  WritableTable(Target target) {
    super(target.view());
    this.target = target;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(
        TableCapability.BATCH_READ,
        TableCapability.BATCH_WRITE,
        TableCapability.V1_BATCH_WRITE,
        TableCapability.STREAMING_WRITE,
        TableCapability.TRUNCATE,
        TableCapability.OVERWRITE_BY_FILTER);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new EblaWriteBuilder(target, info);
  }

  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    return target.rowsWhere(predicates).isPresent();
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    deleteWhere(predicates, CaseInsensitiveStringMap.empty());
  }

  @Override
  public void deleteWhere(Predicate[] predicates, CaseInsensitiveStringMap options) {
    target.delete(target.rowsWhere(predicates).orElseThrow(), options);
  }
}
