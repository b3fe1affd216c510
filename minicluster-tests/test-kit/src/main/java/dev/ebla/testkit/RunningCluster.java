package dev.ebla.testkit;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.ebla.client.EblaClient;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** A cluster in a temporary folder, with a client and the settings that engines need for it. */
record RunningCluster(
    Path folder,
    EmbeddedCluster cluster,
    EblaClient client,
    Map<String, String> hadoopSettings,
    Closer parts)
    implements Closeable {

  static RunningCluster start(EmbeddedOptions wanted, boolean onHdfs) throws IOException {
    Closer parts = Closer.create();
    try {
      Path folder = Files.createTempDirectory("ebla-test-");
      parts.register(
          () -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE));
      Map<String, String> hadoop = new HashMap<>(localMapReduce(folder));
      EmbeddedOptions options = wanted;
      if (onHdfs) {
        MiniHdfs hdfs = new MiniHdfs(folder.resolve("hdfs"), options.servers());
        parts.register(hdfs::close);
        hadoop.putAll(hdfs.clientSettings());
        options = options.withRoot(hdfs.uri().resolve("/ebla"), configuration(hadoop));
        for (int i = 0; i < options.servers(); i++) {
          options = options.withLocality(i, MiniHdfs.host(i), hdfs.transferAddress(i));
        }
      }
      EmbeddedCluster cluster = EmbeddedCluster.start(folder.resolve("cluster"), options);
      parts.register(cluster::kill); // Nothing is worth flushing: the folder goes next.
      EblaClient client = EblaClient.connect(cluster.address());
      parts.register(client::close);
      return new RunningCluster(folder, cluster, client, Map.copyOf(hadoop), parts);
    } catch (IOException | RuntimeException e) {
      try (parts) {
        throw e;
      }
    }
  }

  Configuration hadoopConfiguration() {
    return configuration(hadoopSettings);
  }

  Map<String, String> sparkSettings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.master", "local[2]");
    settings.put("spark.driver.host", "127.0.0.1");
    settings.put("spark.driver.bindAddress", "127.0.0.1");
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.sql.shuffle.partitions", "4");
    settings.put("spark.sql.warehouse.dir", folder.resolve("warehouse").toUri().toString());
    settings.put("spark.sql.catalog.ebla", "dev.ebla.spark.EblaCatalog");
    settings.put("spark.sql.catalog.ebla.cluster", cluster.address());
    hadoopSettings.forEach((name, value) -> settings.put("spark.hadoop." + name, value));
    return settings;
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }

  private static Map<String, String> localMapReduce(Path folder) {
    return Map.of(
        "mapreduce.framework.name",
        "local",
        "mapreduce.client.completion.pollinterval",
        "50",
        "mapreduce.jobtracker.staging.root.dir",
        folder.resolve("staging").toString(),
        "hadoop.tmp.dir",
        folder.resolve("hadoop").toString());
  }

  private static Configuration configuration(Map<String, String> settings) {
    Configuration configuration = new Configuration();
    settings.forEach(configuration::set);
    return configuration;
  }
}
