package dev.ebla.spark.write;

import dev.ebla.batch.LoadOptions;
import dev.ebla.model.schema.Field;
import java.util.Arrays;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;

/** An upsert, which may first remove some key ranges or all rows. */
public final class EblaWriteBuilder
    implements SupportsOverwriteV2, SupportsStreamingUpdateAsAppend {
  private final Target target;
  private final LogicalWriteInfo info;
  private LoadOptions options;

  public EblaWriteBuilder(Target target, LogicalWriteInfo info) {
    this.target = target;
    this.info = info;
    this.options = Target.optionsOf(info.options());
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    options =
        options.overwriting(
            target
                .rowsWhere(predicates)
                .orElseThrow(() ->
                    new IllegalArgumentException(
                        "an overwrite removes ranges of the key %s, which %s is not; pin the leading columns, or use MERGE INTO"
                            .formatted(
                                target.key().stream().map(Field::name).toList(),
                                Arrays.toString(predicates)))));
    return this;
  }

  @Override
  public Write build() {
    return new QueryWrite(target, info, options);
  }
}
