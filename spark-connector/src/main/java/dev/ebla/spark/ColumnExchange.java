package dev.ebla.spark;

import dev.ebla.batch.load.Boundaries;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.RunChunk;
import dev.ebla.batch.load.RunCollector;
import dev.ebla.batch.load.SortedRun;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;

/**
 * Stages a query's rows as SSTables. Each task sorts its rows as columns and cuts them at the
 * partitions' boundaries; the encoded runs cross Spark's shuffle, and are merged on the other side.
 */
final class ColumnExchange {
  private final ClusterConnection cluster;
  private final Load load;
  private final int[] positions;

  /**
   * @param positions which of the table's fields are written
   */
  ColumnExchange(ClusterConnection cluster, Load load, int[] positions) {
    this.cluster = cluster;
    this.load = load;
    this.positions = positions;
  }

  /** Only the attempts whose results Spark accepts are in the list. */
  List<Slice> stage(Dataset<Row> rows) {
    JavaRDD<SortedRun> runs =
        rows.queryExecution().toRdd().toJavaRDD().mapPartitions(tasks()::sort);
    int cores = cluster.spark.defaultParallelism();
    List<Bytes> tablets = load.plan().starts();
    if (tablets.size() > 1 && tablets.size() >= cores) {
      return exchange(runs, tablets);
    }
    // Too few tablets to keep the cores busy. The runs are kept, so that the query runs only once.
    runs.persist(StorageLevel.MEMORY_AND_DISK());
    try {
      List<Bytes> keys =
          Boundaries.choose(runs.flatMap(run -> run.sample().iterator()).collect(), cores);
      load.offerSplits(keys);
      return exchange(
          runs, Stream.concat(tablets.stream(), keys.stream()).sorted().distinct().toList());
    } finally {
      runs.unpersist(false);
    }
  }

  private List<Slice> exchange(JavaRDD<SortedRun> runs, List<Bytes> starts) {
    Tasks tasks = tasks();
    return runs.flatMap(run -> tasks.cut(run, starts))
        .mapToPair(chunk -> new Tuple2<>(chunk.partition(), chunk))
        .partitionBy(new HashPartitioner(starts.size()))
        .values()
        .mapPartitions(tasks::merge)
        .collect();
  }

  private Tasks tasks() {
    return new Tasks(load.plan().encode(), positions, cluster.hadoopConf);
  }

  /** What runs on the executors. */
  private record Tasks(
      byte[] encodedPlan, int[] positions, Broadcast<SerializableConfiguration> conf)
      implements Serializable {

    Iterator<SortedRun> sort(Iterator<InternalRow> rows) {
      LoadPlan plan = LoadPlan.decode(encodedPlan);
      plan.lease().keep();
      return new RunReader(rows, plan.table().schema().requireTyped(), positions);
    }

    Iterator<RunChunk> cut(SortedRun run, List<Bytes> starts) throws IOException {
      TableSchema schema = LoadPlan.decode(encodedPlan).table().schema();
      return run.cut(schema, columns(schema), starts).iterator();
    }

    Iterator<Slice> merge(Iterator<RunChunk> chunks) throws IOException {
      if (!chunks.hasNext()) {
        return Collections.emptyIterator();
      }
      LoadPlan plan = LoadPlan.decode(encodedPlan);
      Path local = Path.of(SparkFiles.getRootDirectory());
      try (RunCollector collector =
          new RunCollector(plan, columns(plan.table().schema()), conf.value().value(), local)) {
        while (chunks.hasNext()) {
          collector.add(chunks.next());
        }
        return collector.finish().iterator();
      }
    }

    private List<Field.Column> columns(TableSchema schema) {
      return Arrays.stream(positions)
          .mapToObj(schema.requireTyped().fields()::get)
          .filter(Field.Column.class::isInstance)
          .map(Field.Column.class::cast)
          .toList();
    }
  }
}
