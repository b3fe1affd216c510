package dev.ebla.benchmarks.hbase;

import dev.ebla.benchmarks.batch.BatchBenchmark;
import dev.ebla.benchmarks.input.LocalSpark;
import dev.ebla.benchmarks.input.Sessions;
import dev.ebla.benchmarks.serving.ServingBenchmark;
import dev.ebla.benchmarks.trial.Trial;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.spark.sql.SparkSession;

/** HBase's client JVM. */
public final class HBaseTrials {
  private HBaseTrials() {}

  public static void main(String[] args) {
    Trial.runAndExit(args[0], HBaseTrials::run);
  }

  private static void run(Trial trial) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    conf.addResource(new Path("file://" + trial.address()));
    try (Connection connection = ConnectionFactory.createConnection(conf)) {
      if (trial.task() == Trial.Task.SERVING) {
        new ServingBenchmark(trial, new HBaseServing(connection, connection.getAdmin())).run();
      } else if (trial.task() == Trial.Task.EXPORT) {
        HBaseExport.run(trial, connection);
      } else {
        SparkSession spark = LocalSpark.start(trial.hdfs());
        new BatchBenchmark(trial, spark, new Sessions(), new HBaseBatch(trial, spark, connection))
            .run();
      }
    }
  }
}
