package dev.ebla.server.tablet;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.ebla.client.EblaException;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import dev.ebla.server.node.ServerClock;
import dev.ebla.storage.commitlog.CommitLog;
import dev.ebla.storage.sstable.NewFile;
import dev.ebla.storage.sstable.SSTableStore;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the tablets of one server share.
 *
 * @param memtableBytes the size of all their memtables
 * @param readers threads for reads that need I/O. They never wait for another tablet.
 */
public record TabletHost(
    Node node,
    ServerInfo server,
    Metadata metadata,
    Decisions decisions,
    CommitLog log,
    SSTableStore store,
    FilePins pins,
    AtomicLong memtableBytes,
    Executor readers) {
  private static final Logger LOG = LoggerFactory.getLogger(TabletHost.class);

  ServerClock clock() {
    return node.clock();
  }

  /** Names a new SSTable, and pins it before it exists. */
  NewFile newFile(long tableId, FilePins.Pin writing) {
    String file = Folders.newSSTable(tableId);
    writing.add(file);
    if (server.dataNode().isEmpty()) {
      return new NewFile(file, List.of());
    }
    HostAndPort dataNode = HostAndPort.fromString(server.dataNode());
    return new NewFile(
        file, List.of(new InetSocketAddress(dataNode.getHost(), dataNode.getPort())));
  }

  /**
   * Repeats a step on METADATA or ZooKeeper until its outcome is known or the server stops. A
   * server that gave up sooner could not tell what its tablet's record says.
   */
  <T> T insist(Supplier<T> step) {
    while (true) {
      try {
        return step.get();
      } catch (EblaException e) {
        if (node.isStopping()) {
          throw e;
        }
        LOG.warn("Still trying to record a tablet's change: {}", e.getMessage());
        Uninterruptibles.sleepUninterruptibly(200, TimeUnit.MILLISECONDS);
      }
    }
  }
}
