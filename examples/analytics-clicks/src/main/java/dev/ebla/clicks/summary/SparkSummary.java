package dev.ebla.clicks.summary;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.spark.EblaRdds;
import java.util.Iterator;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The summary as a Spark job. */
public record SparkSummary(String cluster, SparkSession spark) implements SummaryJob {
  @Override
  public void run(Plan plan) {
    EblaRdds ebla = EblaRdds.of(JavaSparkContext.fromSparkContext(spark.sparkContext()), cluster);
    JavaRDD<RowMutation> days =
        ebla.rowsOfSnapshot(plan.checkpoint().snapshot(), plan.sessions(), Tallies.COLUMNS)
            .mapPartitionsToPair(SparkSummary::tally)
            .groupByKey()
            .flatMap(day -> plan.rowOf(day._1(), day._2()).stream().iterator());
    ebla.load(ClickSummary.TABLE, days, plan.loadOptions());
  }

  private static Iterator<Tuple2<Bytes, byte[]>> tally(Iterator<Row> sessions) {
    Tallies tallies = new Tallies();
    Iterator<Iterator<Map.Entry<Bytes, byte[]>>> drained =
        new AbstractIterator<>() {
          @Override
          protected @Nullable Iterator<Map.Entry<Bytes, byte[]>> computeNext() {
            if (!sessions.hasNext()) {
              return endOfData();
            }
            while (sessions.hasNext() && !tallies.isFull()) {
              tallies.add(sessions.next());
            }
            return tallies.drain().entrySet().iterator();
          }
        };
    return Iterators.transform(
        Iterators.concat(drained), day -> new Tuple2<>(day.getKey(), day.getValue()));
  }
}
