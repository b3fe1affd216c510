package dev.ebla.benchmarks.input;

import org.apache.spark.sql.SparkSession;

/** The one Spark configuration that every system runs under. */
public final class LocalSpark {
  public static final int THREADS = 2;

  private LocalSpark() {}

  public static SparkSession start(String fileSystem) {
    return SparkSession.builder()
        .master("local[" + THREADS + "]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", THREADS)
        .config("spark.sql.parquet.compression.codec", "zstd")
        // HBase's snapshot splits have length 0, and Spark would drop them without a word.
        .config("spark.hadoopRDD.ignoreEmptySplits", false)
        .config("spark.hadoop.fs.defaultFS", fileSystem)
        .getOrCreate();
  }
}
