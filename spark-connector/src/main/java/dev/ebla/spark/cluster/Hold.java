package dev.ebla.spark.cluster;

import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.model.RowSet;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.internal.SQLConf;

/** Spark never closes a scan, so a snapshot is released once nothing refers to its hold. */
public record Hold(Snapshot snapshot) {
  /** Two splits for each core even out those that are slow. */
  private static final int SPLITS_PER_CORE = 2;

  public List<Split> splits(RowSet rows, JavaSparkContext spark) {
    return Unchecked.call(() -> snapshot.splits(rows, tasks(spark), maxBytes()));
  }

  public List<ChangeSplit> changesSince(Hold earlier, RowSet rows, JavaSparkContext spark) {
    return Unchecked.call(
        () -> ChangeSplit.plan(earlier.snapshot, snapshot, rows, tasks(spark), maxBytes()));
  }

  private static int tasks(JavaSparkContext spark) {
    return SPLITS_PER_CORE * spark.defaultParallelism();
  }

  private static long maxBytes() {
    return SQLConf.get().filesMaxPartitionBytes();
  }
}
