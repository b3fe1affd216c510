package dev.ebla.benchmarks.ebla;

import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** ZooKeeper, a master and a tablet server, with their data on HDFS. */
public final class EblaServer {
  private EblaServer() {}

  public static void main(String[] args) throws Exception {
    // The defaults of a tablet server that has its JVM to itself.
    String quarterOfHeap = Long.toString(Runtime.getRuntime().maxMemory() / 4);
    EmbeddedOptions options =
        EmbeddedOptions.DEFAULTS
            .withRoot(URI.create(args[0]), new Configuration())
            .withSetting("memtables.size", quarterOfHeap)
            .withSetting("cache.size", Long.parseLong(args[1]) > 0 ? args[1] : quarterOfHeap);
    try (EmbeddedCluster cluster = EmbeddedCluster.start(Path.of("cluster"), options)) {
      Files.writeString(Path.of("ready"), cluster.address());
      Thread.currentThread().join();
    }
  }
}
