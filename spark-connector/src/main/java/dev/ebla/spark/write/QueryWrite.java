package dev.ebla.spark.write;

import com.google.common.collect.Iterators;
import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.model.RowMutation;
import dev.ebla.model.tablet.Slice;
import dev.ebla.spark.cluster.HadoopSettings;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.sources.InsertableRelation;

/**
 * Writes a query's rows. Where Spark allows, it is a V1 write, because only that gets the whole
 * query and so can shuffle columns; Spark's shuffle of rows alone takes longer than this load.
 */
final class QueryWrite extends ShuffledWrite implements V1Write {
  QueryWrite(Target target, LogicalWriteInfo info, LoadOptions options) {
    super(target, info, options);
  }

  @Override
  public InsertableRelation toInsertableRelation() {
    return (rows, overwrite) -> load(rows);
  }

  private void load(Dataset<?> rows) {
    Columns columns = Columns.writtenBy(rows, target.view());
    try (Load load = target.begin(options, columns.fields())) {
      if (!load.plan().alreadyCommitted()) {
        load.commit(stage(rows.queryExecution().toRdd().toJavaRDD(), columns, load));
      }
    }
  }

  private List<Slice> stage(JavaRDD<InternalRow> rows, Columns columns, Load load) {
    HadoopSettings hadoop = target.version().hadoop();
    if (columns.areVectors()) {
      return new ColumnExchange(hadoop, columns).stageRows(rows, load);
    }
    byte[] plan = load.plan().encode();
    JavaRDD<RowMutation> mutations =
        rows.mapPartitions(some ->
            Iterators.transform(
                some, new RowEncoder(LoadPlan.decode(plan).table().schema(), columns)::mutation));
    return new MutationExchange(hadoop, !columns.cells()).stageMutations(mutations, load);
  }
}
