package dev.ebla.cli.sql;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.ebla.cli.output.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/**
 * Spark in this process, on loopback, with a cluster as its default catalog. System properties that
 * start with {@code spark.} override its settings.
 */
public final class LocalSpark implements AutoCloseable {
  private final Path warehouse;
  private final SparkSession session;

  public LocalSpark(String clusterAddress) throws IOException {
    warehouse = Files.createTempDirectory("ebla-spark-");
    warehouse.toFile().deleteOnExit();
    int cores = Runtime.getRuntime().availableProcessors();
    SparkConf settings =
        new SparkConf()
            .setAppName("ebla")
            .setIfMissing("spark.master", "local[*]")
            .setIfMissing("spark.driver.host", "127.0.0.1")
            .setIfMissing("spark.driver.bindAddress", "127.0.0.1")
            .setIfMissing("spark.ui.enabled", "false")
            .setIfMissing("spark.sql.warehouse.dir", warehouse.toUri().toString())
            .setIfMissing("spark.sql.shuffle.partitions", Integer.toString(4 * cores))
            .setIfMissing("spark.sql.session.timeZone", "UTC")
            .set("spark.sql.datetime.java8API.enabled", "true")
            .set("spark.sql.catalog.ebla", "dev.ebla.spark.EblaCatalog")
            .set("spark.sql.catalog.ebla.cluster", clusterAddress)
            .set("spark.sql.defaultCatalog", "ebla");
    session = SparkSession.builder().config(settings).getOrCreate();
  }

  public SparkSession session() {
    return session;
  }

  /** Moves {@code progress} as Spark's tasks end, until the result is closed. */
  public TaskProgress track(Progress progress) {
    return new TaskProgress(session.sparkContext(), progress);
  }

  @Override
  public void close() throws IOException {
    session.stop();
    MoreFiles.deleteRecursively(warehouse, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
