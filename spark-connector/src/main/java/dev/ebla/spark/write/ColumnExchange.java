package dev.ebla.spark.write;

import com.google.common.collect.AbstractIterator;
import dev.ebla.batch.load.Boundaries;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.RunChunk;
import dev.ebla.batch.load.RunCollector;
import dev.ebla.batch.load.SortedRun;
import dev.ebla.model.Bytes;
import dev.ebla.model.tablet.Slice;
import dev.ebla.spark.cluster.HadoopSettings;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Each task sorts its rows as columns and cuts them at the partitions' boundaries; the encoded runs
 * cross Spark's shuffle, and are merged on the other side.
 */
final class ColumnExchange extends Exchange<Parcel<SortedRun>> {
  private final HadoopSettings hadoop;
  private final Columns columns;

  ColumnExchange(HadoopSettings hadoop, Columns columns) {
    this.hadoop = hadoop;
    this.columns = columns;
  }

  List<Slice> stageRows(JavaRDD<InternalRow> rows, Load load) {
    return stage(rows.mapPartitions(new Tasks(load.plan().encode(), columns, hadoop)::sort), load);
  }

  @Override
  List<Boundaries.Sample> sample(JavaRDD<Parcel<SortedRun>> runs) {
    return Parcel.collect(runs.flatMap(run -> run.value().sample().iterator()));
  }

  @Override
  List<Slice> shuffle(JavaRDD<Parcel<SortedRun>> runs, LoadPlan plan, List<Bytes> starts) {
    Tasks tasks = new Tasks(plan.encode(), columns, hadoop);
    return Parcel.collect(
        runs.flatMap(run -> tasks.cut(run.value(), starts))
            .mapToPair(chunk -> new Tuple2<>(chunk.partition(), new Parcel<>(chunk)))
            .partitionBy(new HashPartitioner(starts.size()))
            .values()
            .mapPartitions(tasks::merge));
  }

  static RunCollector collector(LoadPlan plan, Columns columns, HadoopSettings hadoop)
      throws IOException {
    return new RunCollector(
        plan, columns.stored(), hadoop.get(), Path.of(SparkFiles.getRootDirectory()));
  }

  /** What runs on the executors. */
  private record Tasks(byte[] encodedPlan, Columns columns, HadoopSettings hadoop)
      implements Serializable {

    Iterator<Parcel<SortedRun>> sort(Iterator<InternalRow> rows) {
      LoadPlan plan = LoadPlan.decode(encodedPlan);
      RunBuffer buffer = new RunBuffer(plan.table().schema().requireTyped(), columns);
      return new AbstractIterator<>() {
        @Override
        protected @Nullable Parcel<SortedRun> computeNext() {
          plan.lease().keep();
          boolean full = false;
          while (!full && rows.hasNext()) {
            full = buffer.add(rows.next());
          }
          SortedRun run = buffer.take();
          return run == null ? endOfData() : new Parcel<>(run);
        }
      };
    }

    Iterator<RunChunk> cut(SortedRun run, List<Bytes> starts) throws IOException {
      return run.cut(LoadPlan.decode(encodedPlan).table().schema(), columns.stored(), starts)
          .iterator();
    }

    Iterator<Slice> merge(Iterator<Parcel<RunChunk>> chunks) throws IOException {
      if (!chunks.hasNext()) {
        return Collections.emptyIterator();
      }
      try (RunCollector collector = collector(LoadPlan.decode(encodedPlan), columns, hadoop)) {
        while (chunks.hasNext()) {
          collector.add(chunks.next().value());
        }
        return collector.finish().iterator();
      }
    }
  }
}
