package dev.ebla.benchmarks.hbase.server;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;

/** ZooKeeper, a master and a region server. Its address is the path of its settings. */
public final class HBaseServer {
  private HBaseServer() {}

  public static void main(String[] args) throws Exception {
    Path folder = Path.of("").toAbsolutePath();
    Configuration site = new Configuration(false);
    site.set("fs.defaultFS", args[0].substring(0, args[0].lastIndexOf('/')));
    site.set("hbase.rootdir", args[0]);
    site.set("hbase.tmp.dir", folder.resolve("tmp").toString());
    site.set("hbase.zookeeper.quorum", "127.0.0.1");
    site.set("hbase.master.hostname", "localhost");
    site.set("hbase.unsafe.regionserver.hostname", "localhost");
    for (String role : List.of("master", "regionserver")) {
      site.set("hbase." + role + ".ipc.address", "127.0.0.1");
      site.setInt("hbase." + role + ".port", 0);
      site.setInt("hbase." + role + ".info.port", -1);
    }
    // Lets the default session timeout take effect, as a ZooKeeper that HBase manages does.
    site.setInt("hbase.zookeeper.property.maxSessionTimeout", 90_000);
    if (Long.parseLong(args[1]) > 0) {
      site.set("hfile.onheap.block.cache.fixed.size", args[1]);
    }
    int port = new MiniZooKeeperCluster(site).startup(folder.resolve("zookeeper").toFile());
    site.setInt("hbase.zookeeper.property.clientPort", port);

    Path settings = folder.resolve("hbase-site.xml");
    try (OutputStream out = Files.newOutputStream(settings)) {
      site.writeXml(out);
    }
    new LocalHBaseCluster(HBaseConfiguration.create(site), 1, 1).startup();
    Files.writeString(Path.of("ready"), settings.toString());
    Thread.currentThread().join();
  }
}
