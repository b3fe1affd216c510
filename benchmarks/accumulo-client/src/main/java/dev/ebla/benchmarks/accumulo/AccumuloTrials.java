package dev.ebla.benchmarks.accumulo;

import dev.ebla.benchmarks.batch.BatchBenchmark;
import dev.ebla.benchmarks.batch.BatchStore;
import dev.ebla.benchmarks.input.LocalSpark;
import dev.ebla.benchmarks.input.Sessions;
import dev.ebla.benchmarks.serving.ServingBenchmark;
import dev.ebla.benchmarks.trial.Trial;
import java.util.Properties;
import org.apache.accumulo.core.client.Accumulo;
import org.apache.accumulo.core.client.AccumuloClient;
import org.apache.spark.sql.SparkSession;

/** Accumulo's client JVM. */
public final class AccumuloTrials {
  private AccumuloTrials() {}

  public static void main(String[] args) {
    Trial.runAndExit(args[0], AccumuloTrials::run);
  }

  private static void run(Trial trial) throws Exception {
    Properties properties = Accumulo.newClientProperties().from(trial.address()).build();
    properties.setProperty("scanner.batch.size", "50000");
    try (AccumuloClient client = Accumulo.newClient().from(properties).build()) {
      if (trial.task() == Trial.Task.SERVING) {
        new ServingBenchmark(trial, new AccumuloServing(client)).run();
      } else {
        SparkSession spark = LocalSpark.start(trial.hdfs());
        BatchStore store = new AccumuloBatch(trial, spark, client.tableOperations(), properties);
        new BatchBenchmark(trial, spark, new Sessions(), store).run();
      }
    }
  }
}
