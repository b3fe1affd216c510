package dev.ebla.spark.write;

import dev.ebla.spark.read.EblaScanBuilder;
import dev.ebla.spark.read.FieldsView;
import dev.ebla.spark.types.SparkTypes;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * {@code DELETE}, {@code UPDATE} or {@code MERGE INTO}: a scan, and one load of what it changes.
 */
public record RowCommand(Target target, RowLevelOperation.Command command)
    implements SupportsDelta {
  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new EblaScanBuilder(target.view(), options);
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new ShuffledWrite(target, info, Target.optionsOf(info.options()));
      }
    };
  }

  @Override
  public NamedReference[] rowId() {
    return target.key().stream().map(SparkTypes::referenceTo).toArray(NamedReference[]::new);
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return command == RowLevelOperation.Command.DELETE
        ? new NamedReference[0]
        : new NamedReference[] {SparkTypes.referenceTo(FieldsView.STORED)};
  }
}
