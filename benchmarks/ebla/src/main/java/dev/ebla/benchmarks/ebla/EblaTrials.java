package dev.ebla.benchmarks.ebla;

import dev.ebla.benchmarks.batch.BatchBenchmark;
import dev.ebla.benchmarks.input.Input;
import dev.ebla.benchmarks.input.InputFiles;
import dev.ebla.benchmarks.input.LocalSpark;
import dev.ebla.benchmarks.input.Sessions;
import dev.ebla.benchmarks.input.Wide;
import dev.ebla.benchmarks.serving.ServingBenchmark;
import dev.ebla.benchmarks.trial.Trial;
import dev.ebla.client.EblaClient;
import org.apache.spark.sql.SparkSession;

/** Ebla's client JVM. */
public final class EblaTrials {
  private final Trial trial;
  private final EblaClient client;

  private EblaTrials(Trial trial, EblaClient client) {
    this.trial = trial;
    this.client = client;
  }

  public static void main(String[] args) {
    Trial.runAndExit(
        args[0],
        trial -> {
          try (EblaClient client = EblaClient.connect(trial.address())) {
            new EblaTrials(trial, client).run();
          }
        });
  }

  private void run() throws Exception {
    switch (trial.task()) {
      case SESSIONS, LOADS -> batch(new Sessions(), Layout.COLUMNS);
      case WIDE -> batch(new Wide(), Layout.COLUMNS);
      case WIDE_BY_ROWS -> batch(new Wide(), Layout.ROWS);
      case LOCAL_LOADS -> localLoads();
      case EXPORT -> HBaseImport.run(trial, client);
      case COLD_GETS -> coldGets();
      case CODECS -> new Codecs(trial).run();
      case SERVING -> new ServingBenchmark(trial, new EblaServing(client)).run();
    }
  }

  private void batch(Input input, Layout layout) throws Exception {
    SparkSession spark = spark();
    new BatchBenchmark(trial, spark, input, new EblaBatch(spark, client, input, layout)).run();
  }

  private void localLoads() throws Exception {
    EblaBatch tables = new EblaBatch(spark(), client, new Sessions(), Layout.COLUMNS);
    new BatchBenchmark(trial, tables.spark(), tables.input(), new LocalLoads(tables)).run();
  }

  private void coldGets() throws Exception {
    SparkSession spark = spark();
    for (Input input : Input.all()) {
      for (Layout layout : Layout.values()) {
        String table = "gets_" + input.name() + "_" + layout;
        EblaBatch store = new EblaBatch(spark, client, input, layout);
        store.create(table);
        store.load(new InputFiles(spark, input).all(), table);
        try (TableFiles files = TableFiles.open(client, table)) {
          new ColdGets(trial, input, files).run(store.variant());
        }
      }
    }
  }

  private SparkSession spark() {
    SparkSession spark = LocalSpark.start(trial.hdfs());
    spark.conf().set("spark.sql.catalog.ebla", "dev.ebla.spark.EblaCatalog");
    spark.conf().set("spark.sql.catalog.ebla.cluster", trial.address());
    return spark;
  }
}
