package dev.ebla.clicks;

import dev.ebla.bulkload.engine.Engine;
import dev.ebla.bulkload.engine.LocalEngine;
import dev.ebla.bulkload.engine.MapReduceEngine;
import dev.ebla.bulkload.engine.SparkEngine;
import dev.ebla.clicks.summary.MapReduceSummary;
import dev.ebla.clicks.summary.SmallSummary;
import dev.ebla.clicks.summary.SparkSummary;
import dev.ebla.clicks.summary.SummaryJob;
import dev.ebla.client.EblaClient;
import dev.ebla.model.RowSet;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.Assertions;

/** An embedded cluster with both engines. */
final class Site implements AutoCloseable {
  final EblaClient client;
  final Configuration hadoop = new Configuration();
  final SparkSession spark;
  private final EmbeddedCluster cluster;

  Site(Path dir) throws Exception {
    cluster = EmbeddedCluster.start(dir.resolve("cluster"));
    client = EblaClient.connect(cluster.address());
    hadoop.set("hadoop.tmp.dir", dir.resolve("hadoop").toString());
    hadoop.set("mapreduce.jobtracker.staging.root.dir", dir.resolve("staging").toString());
    hadoop.setInt("mapreduce.task.io.sort.mb", 4);
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.session.timeZone", "Pacific/Auckland")
            .config("spark.sql.warehouse.dir", dir.resolve("warehouse").toString())
            .config("spark.sql.catalog.ebla", "dev.ebla.spark.EblaCatalog")
            .config("spark.sql.catalog.ebla.cluster", cluster.address())
            .getOrCreate();
  }

  List<Engine> engines() {
    return List.of(new LocalEngine(), new SparkEngine(spark), new MapReduceEngine(2));
  }

  List<SummaryJob> summaryJobs() {
    SummaryJob mapReduce = new MapReduceSummary(cluster.address(), hadoop, new Notes());
    SummaryJob rebuildsOnly =
        plan -> {
          Assertions.assertThat(plan.sessions()).isEqualTo(RowSet.ALL);
          mapReduce.run(plan);
        };
    return List.of(
        new SparkSummary(cluster.address(), spark),
        mapReduce,
        new SmallSummary(client, hadoop, new Notes(), rebuildsOnly));
  }

  void dropTables() {
    client.admin().tables().forEach(client.admin()::dropTable);
  }

  @Override
  public void close() throws Exception {
    spark.stop();
    client.close();
    cluster.close();
  }
}
