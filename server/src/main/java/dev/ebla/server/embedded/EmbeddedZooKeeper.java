package dev.ebla.server.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.net.InetAddresses;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;

/** One ZooKeeper server on a loopback port, which syncs its data to a folder. */
public final class EmbeddedZooKeeper implements Closeable {
  private static final int TICK_MILLIS = 500;
  private static final int SNAPSHOTS_KEPT = 3;

  private final FileTxnSnapLog files;
  private final ZooKeeperServer server;
  private final ServerCnxnFactory connections;

  public EmbeddedZooKeeper(Path folder) throws IOException {
    // Each start begins a new log, which would otherwise claim 64 MB.
    FileTxnLog.setPreallocSize(64 << 10);
    File data = Files.createDirectories(folder).toFile();
    files = new FileTxnSnapLog(data, data);
    deleteOldFiles(files);
    server = new ZooKeeperServer(files, TICK_MILLIS, "");
    server.setMaxSessionTimeout(Integer.MAX_VALUE);
    connections = new NIOServerCnxnFactory();
    try {
      connections.configure(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
      connections.startup(server);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      close();
      throw new IOException("interrupted while ZooKeeper started", e);
    } catch (IOException e) {
      close();
      throw new IOException("cannot start ZooKeeper on " + folder + ": " + e.getMessage(), e);
    }
  }

  /** Its host:port. */
  public String address() {
    return "127.0.0.1:" + connections.getLocalPort();
  }

  /** Ends every session, and so its locks, before any later request is served. */
  public void expireSessions() {
    List.copyOf(server.getZKDatabase().getSessionWithTimeOuts().keySet()).forEach(server::expire);
  }

  @Override
  public void close() throws IOException {
    connections.shutdown();
    files.close();
  }

  /** ZooKeeper's own purge prints to standard output, which belongs to the command's results. */
  private static void deleteOldFiles(FileTxnSnapLog files) throws IOException {
    List<File> snapshots = files.findNValidSnapshots(SNAPSHOTS_KEPT);
    if (snapshots.size() == SNAPSHOTS_KEPT) {
      // ZooKeeper does not sync its snapshots, and these are about to be the only copies.
      for (File kept : Iterables.concat(snapshots, List.of(files.getSnapDir()))) {
        try (FileChannel channel = FileChannel.open(kept.toPath())) {
          channel.force(true);
        }
      }
      long oldestKept = zxidOf(snapshots.get(SNAPSHOTS_KEPT - 1));
      Set<File> logsNeeded = Set.of(files.getSnapshotLogs(oldestKept));
      for (File file : requireNonNull(files.getSnapDir().listFiles())) {
        long zxid = zxidOf(file);
        if (zxid >= 0 && zxid < oldestKept && !logsNeeded.contains(file)) {
          Files.delete(file.toPath());
        }
      }
    }
  }

  /** Negative for a file that is neither a snapshot nor a log. */
  private static long zxidOf(File file) {
    return Math.max(
        Util.getZxidFromName(file.getName(), "snapshot"),
        Util.getZxidFromName(file.getName(), "log"));
  }
}
