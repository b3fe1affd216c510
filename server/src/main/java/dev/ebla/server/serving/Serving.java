package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.Members;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.metadata.Metadata;
import dev.ebla.server.node.Folders;
import dev.ebla.server.node.Node;
import dev.ebla.server.tablet.FilePins;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.TabletHost;
import dev.ebla.storage.commitlog.CommitLog;
import dev.ebla.storage.sstable.SSTableStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A tablet server's parts, put together on a node. */
public final class Serving {
  static final int IO_THREADS = Math.max(16, 2 * Runtime.getRuntime().availableProcessors());

  private static final Logger LOG = LoggerFactory.getLogger(Serving.class);
  private static final Duration UPKEEP_INTERVAL = Duration.ofMillis(100);
  private static final int RELEASE_THREADS = 8;

  /** How long a stopping server waits for a METADATA that may have stopped first. */
  private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(15);

  private final TabletHost host;
  private final Tablets tablets = new Tablets();
  private final Recovery recovery;
  private final Upkeep upkeep;
  private final Handovers handovers;
  private final Executor releases;

  /** Takes the server's lock, and from then on serves what the master assigns. */
  public Serving(Node node, ServerInfo server, ServingLimits limits) throws IOException {
    // The lock comes first, or the master could take the new log for a dead server's.
    ServerLock lock = new ServerLock(node.zk(), server, limits.lockLease(), System::nanoTime);
    Folders folders = node.folders();
    SSTableStore store =
        node.own(new SSTableStore(folders.fs(), folders.root(), limits.blockCacheBytes()));
    CommitLog log =
        node.own(
            CommitLog.create(
                folders.fs(),
                folders.log(server.id()),
                limits.logFileBytes(),
                failure -> node.fail(String.valueOf(failure.getMessage()))));
    host =
        new TabletHost(
            node,
            server,
            new Metadata(node.zk(), node.connection()),
            new Decisions(node.zk()),
            log,
            store,
            new FilePins(store::evict),
            new AtomicLong(),
            node.pool("read", IO_THREADS));
    recovery = new Recovery(host, tablets);
    upkeep = new Upkeep(host, tablets, limits);
    handovers = new Handovers(host, tablets, recovery);
    releases = node.pool("release", RELEASE_THREADS);
    node.repeat(
        "lock renewal",
        lock.renewalInterval(),
        () -> {
          if (!lock.renew()) {
            node.fail(
                "its lock in ZooKeeper is gone, or a master that cannot reach "
                    + server.address()
                    + " has revoked it");
          }
        });
    node.repeat("upkeep", UPKEEP_INTERVAL, upkeep::run);
    node.serve(new DataService(host, tablets, lock, limits));
    node.serve(new ControlService(host, tablets, recovery, upkeep, handovers, lock));
    node.serve(new SortService(node));
    node.serve(new SnapshotService(node));
    // A local cluster is one process, which would pay for this in every command.
    if (!"file".equals(folders.fs().getUri().getScheme())) {
      Rehearsal.run(folders.fs(), new Path(folders.log(server.id()), "rehearsal"));
    }
  }

  /** Flushes the tablets of the chosen tables, and runs the compactions that are then due. */
  public void catchUp(Predicate<Long> tableIds) throws IOException, InterruptedException {
    for (OwnedTablet owned : of(tableIds)) {
      upkeep.catchUp(owned);
    }
  }

  /**
   * Takes no more tablets, and flushes and gives up those of the chosen tables. Returns false if it
   * had to leave some to be recovered from the log.
   *
   * @param leaving the host:port of each server that is stopping with it; any other may get tablets
   */
  public boolean release(Predicate<Long> tableIds, Set<String> leaving) {
    try {
      recovery.stopAndAwait(RELEASE_PATIENCE);
      Members members = host.node().members();
      List<String> heirs =
          new CopyOnWriteArrayList<>(
              members.willing(members.liveServers().values()).stream()
                  .map(ServerInfo::address)
                  .toList());
      heirs.removeAll(leaving);
      List<CompletableFuture<Void>> released =
          of(tableIds).stream()
              .map(owned -> CompletableFuture.runAsync(() -> release(owned, heirs), releases))
              .toList();
      for (CompletableFuture<Void> one : released) {
        one.get(RELEASE_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      }
      return true;
    } catch (ExecutionException | TimeoutException | RejectedExecutionException | EblaException e) {
      LOG.warn("Leaving tablets to be recovered from the log", e);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Deletes the log if no tablet needs it. */
  public void retire() throws IOException {
    if (recovery.stop() && tablets.all().isEmpty()) {
      host.log().close();
      host.log().retireThrough(Long.MAX_VALUE);
      Folders folders = host.node().folders();
      folders.fs().delete(folders.log(host.server().id()), true);
    }
  }

  private List<OwnedTablet> of(Predicate<Long> tableIds) {
    return tablets.all().stream().filter(o -> tableIds.test(o.tablet().table().id())).toList();
  }

  private void release(OwnedTablet owned, List<String> heirs) {
    try {
      handovers.bequeath(owned, heirs);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (EblaException e) {
      if (!owned.isClosed()) {
        throw e;
      }
    }
  }
}
