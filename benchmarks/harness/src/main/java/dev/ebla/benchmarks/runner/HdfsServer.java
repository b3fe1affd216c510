package dev.ebla.benchmarks.runner;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A namenode and one datanode that really sync. See {@link Jvms#startServer}. */
public final class HdfsServer {
  private HdfsServer() {}

  public static void main(String[] args) throws Exception {
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(
                new HdfsConfiguration(), Path.of("data").toAbsolutePath().toFile())
            .numDataNodes(1)
            .skipFsyncForTesting(false)
            .build()) {
      cluster.waitActive();
      Files.writeString(Path.of("ready"), "hdfs://127.0.0.1:" + cluster.getNameNodePort());
      Thread.currentThread().join();
    }
  }
}
