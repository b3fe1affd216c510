package dev.ebla.spark;

import dev.ebla.client.EblaClient;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** An embedded cluster and a Spark session whose default catalog it is, for one test class. */
abstract class SparkFixture {
  static EmbeddedCluster cluster;
  static EblaClient client;
  static SparkSession spark;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster = EmbeddedCluster.start(folder.resolve("cluster"));
    client = EblaClient.connect(cluster.address());
    spark =
        SparkSession.builder()
            .master("local[2,2]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
            .config("spark.sql.catalog.ebla", EblaCatalog.class.getName())
            .config("spark.sql.catalog.ebla.cluster", cluster.address())
            .config("spark.sql.defaultCatalog", "ebla")
            .getOrCreate();
  }

  @AfterAll
  static void stop() throws IOException {
    spark.stop();
    client.close();
    cluster.close();
  }

  /** A statement's rows as text, sorted. */
  static List<String> sql(String statement) {
    return rows(spark.sql(statement));
  }

  static List<String> rows(Dataset<Row> frame) {
    return frame.collectAsList().stream().map(row -> row.mkString(",")).sorted().toList();
  }
}
