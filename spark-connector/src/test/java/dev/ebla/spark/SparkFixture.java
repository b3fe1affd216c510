package dev.ebla.spark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.ebla.client.EblaClient;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.spark.cluster.Unchecked;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import scala.jdk.javaapi.CollectionConverters;

/** An embedded cluster and a Spark session whose default catalog it is, shared by all tests. */
@ExtendWith(SparkFixture.Shared.class)
abstract class SparkFixture {
  static Path folder;
  static EmbeddedCluster cluster;
  static EblaClient client;
  static SparkSession spark;

  static final class Shared implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Shared.class, _ -> Unchecked.call(SparkFixture::start));
    }
  }

  private static AutoCloseable start() throws IOException {
    folder = Files.createTempDirectory("ebla-spark-test-");
    cluster = EmbeddedCluster.start(folder.resolve("cluster"));
    client = EblaClient.connect(cluster.address());
    spark =
        SparkSession.builder()
            .master("local[2,2]")
            .config("spark.ui.enabled", false)
            // The stricter serializer. Tests in other modules use the default one.
            .config("spark.serializer", KryoSerializer.class.getName())
            .config("spark.kryo.registrator", EblaKryoRegistrator.class.getName())
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
            .config("spark.sql.catalog.ebla", EblaCatalog.class.getName())
            .config("spark.sql.catalog.ebla.cluster", cluster.address())
            .config("spark.sql.defaultCatalog", "ebla")
            .getOrCreate();
    return () -> {
      spark.stop();
      client.close();
      cluster.close();
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    };
  }

  /** A statement's rows as text, sorted. */
  static List<String> sql(String statement) {
    return rows(spark.sql(statement));
  }

  static List<String> rows(Dataset<Row> frame) {
    return frame.collectAsList().stream().map(SparkFixture::text).sorted().toList();
  }

  static void assertRefused(String statement, String message) {
    assertThatThrownBy(() -> sql(statement)).as(statement).hasStackTraceContaining(message);
  }

  /** Writes a row through the servers. */
  static void put(String table, Map<String, ?> values) {
    dev.ebla.client.Table open = client.table(table);
    open.mutate(open.descriptor().schema().requireTyped().upsert(values));
  }

  /** Runs a query, and returns a metric of its scans of Ebla. */
  static long metric(String name, Dataset<Row> query) {
    query.collectAsList();
    return lastMetric(name, query);
  }

  static long lastMetric(String name, Dataset<Row> query) {
    return scansOf(query).mapToLong(scan -> scan.metrics().apply(name).value()).sum();
  }

  static Stream<SparkPlan> scansOf(Dataset<Row> query) {
    return CollectionConverters.asJava(
            new Plans().collectLeaves(query.queryExecution().executedPlan()))
        .stream()
        .filter(BatchScanExec.class::isInstance);
  }

  /** The SSTables that lie under any folder with this path. */
  static List<Path> filesUnder(String path) {
    return Streams.stream(com.google.common.io.Files.fileTraverser().breadthFirst(folder.toFile()))
        .map(File::toPath)
        .filter(
            file -> file.toString().contains("/" + path + "/") && file.toString().endsWith(".sst"))
        .toList();
  }

  static String plan(String query) {
    return spark.sql(query).queryExecution().executedPlan().toString();
  }

  private static String text(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(i ->
            row.get(i) instanceof byte[] bytes
                ? "x" + HexFormat.of().formatHex(bytes)
                : "" + row.get(i))
        .collect(Collectors.joining(","));
  }

  private static final class Plans implements AdaptiveSparkPlanHelper {}
}
