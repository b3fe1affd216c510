package dev.ebla.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** HDFS in this process and on loopback, whose datanodes each claim a host of their own. */
public final class MiniHdfs implements AutoCloseable {
  private static final int MOST_REPLICAS = 3;

  private final MiniDFSCluster cluster;
  private final int replicas;

  public MiniHdfs(Path folder, int dataNodes) throws IOException {
    this(folder, dataNodes, Duration.ofSeconds(1));
  }

  /** A dead writer's log is recovered at a datanode's next heartbeat, a whole number of seconds. */
  public MiniHdfs(Path folder, int dataNodes, Duration heartbeat) throws IOException {
    replicas = Math.min(dataNodes, MOST_REPLICAS);
    Configuration settings = new Configuration();
    settings.set("dfs.heartbeat.interval", Long.toString(heartbeat.toSeconds()));
    // Placement would otherwise pass over a favoured datanode that happens to be busy.
    settings.set("dfs.namenode.redundancy.considerLoad", "false");
    cluster =
        new MiniDFSCluster.Builder(settings, folder.toFile())
            .numDataNodes(dataNodes)
            .hosts(IntStream.range(0, dataNodes).mapToObj(MiniHdfs::host).toArray(String[]::new))
            .build();
  }

  /** The host that block locations give for a datanode. It is a label: all listen on 127.0.0.1. */
  public static String host(int dataNode) {
    return "127.0.0." + (2 + dataNode);
  }

  /** The host:port by which a writer favours a datanode. */
  public String transferAddress(int dataNode) {
    InetSocketAddress address = cluster.getDataNodes().get(dataNode).getXferAddress();
    return address.getAddress().getHostAddress() + ":" + address.getPort();
  }

  public URI uri() {
    return cluster.getURI();
  }

  /** What a Hadoop client sets to use this as its file system. */
  public Map<String, String> clientSettings() {
    return Map.of("fs.defaultFS", uri().toString(), "dfs.replication", Integer.toString(replicas));
  }

  @Override
  public void close() {
    cluster.close();
  }
}
