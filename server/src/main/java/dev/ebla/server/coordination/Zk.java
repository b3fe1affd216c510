package dev.ebla.server.coordination;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryNTimes;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.Stat;

/**
 * A session on a cluster's nodes. Nothing is retried here, since a write that loses its connection
 * may have happened: the caller gets UNAVAILABLE, and starts again from what it reads.
 */
public final class Zk implements AutoCloseable {
  static final int ANY_VERSION = -1;
  static final String SERVERS = "servers";
  static final String DRAINED = "drained";
  static final String TABLES = "tables";
  static final String NAMES = "names";
  static final String LEASES = "leases";
  static final String COMMITS = "commits";
  static final String MASTER_EPOCH = "master-epoch";

  private static final int FORMAT_VERSION = 1;
  private static final int CONNECT_SECONDS = 10;

  private final CuratorFramework curator;
  private final String base;
  private final int masterEpoch;

  /** A node's fields, and the version on which a write can be made conditional. */
  public record Value(ByteReader fields, int version, int children) {}

  private Zk(CuratorFramework curator, String base, int masterEpoch) {
    this.curator = curator;
    this.base = base;
    this.masterEpoch = masterEpoch;
  }

  public static Zk connect(String servers, String base, Duration sessionTimeout)
      throws IOException {
    CuratorFramework curator =
        CuratorFrameworkFactory.builder()
            .connectString(servers)
            .sessionTimeoutMs((int) sessionTimeout.toMillis())
            .connectionTimeoutMs((int) Math.min(sessionTimeout.toMillis(), 3_000))
            .retryPolicy(new RetryNTimes(0, 0))
            .ensembleTracker(false)
            .defaultData(new byte[0])
            .build();
    Zk zk = new Zk(curator, base, ANY_VERSION);
    try {
      curator.start();
      if (!call(() -> curator.blockUntilConnected(CONNECT_SECONDS, TimeUnit.SECONDS))) {
        throw new IOException(
            "cannot reach ZooKeeper at " + servers + "; check the setting 'zookeeper'");
      }
      zk.createFolders();
      return zk;
    } catch (IOException | RuntimeException e) {
      curator.close();
      throw e;
    }
  }

  public Optional<Value> read(String node) {
    Stat stat = new Stat();
    return call(() -> {
      try {
        ByteReader in = new ByteReader(curator.getData().storingStatIn(stat).forPath(at(node)));
        in.expectVersion("ZooKeeper node " + at(node), FORMAT_VERSION);
        return Optional.of(new Value(in, stat.getVersion(), stat.getNumChildren()));
      } catch (KeeperException.NoNodeException e) {
        return Optional.empty();
      }
    });
  }

  /** Brings this session's server up to date with the leader, for a read that must not be stale. */
  public void catchUp() {
    call(() -> {
      curator.getZookeeperClient().getZooKeeper().sync(base);
      return true;
    });
  }

  public Change change() {
    return new Change();
  }

  /** Calls {@code listener} once this session's locks may belong to others. */
  public void onSessionLost(Runnable listener) {
    curator
        .getConnectionStateListenable()
        .addListener((client, state) -> {
          if (state == ConnectionState.LOST) {
            listener.run();
          }
        });
  }

  @Override
  public void close() {
    curator.close();
  }

  List<String> children(String node) {
    return call(() -> curator.getChildren().forPath(at(node))).stream().sorted().toList();
  }

  /** Calls {@code listener} whenever the node or its list of children may have changed. */
  void watch(String node, Runnable listener) {
    Watcher watcher = event -> listener.run();
    call(() ->
        curator
            .watchers()
            .add()
            .withMode(AddWatchMode.PERSISTENT)
            .usingWatcher(watcher)
            .forPath(at(node)));
  }

  /** Adds one to a node's version, and returns it: no other caller gets the same. */
  int increment(String node) {
    return call(() -> curator.setData().forPath(at(node), encode(out -> {}))).getVersion();
  }

  /** The same session, whose changes fail once another master has been elected. */
  Zk asMaster(int epoch) {
    return new Zk(curator, base, epoch);
  }

  /** What the ZooKeeper servers granted, which may not be what was asked. */
  Duration sessionTimeout() {
    return Duration.ofMillis(
        call(() -> curator.getZookeeperClient().getZooKeeper().getSessionTimeout()));
  }

  /** Writes that happen together or not at all. */
  public final class Change {
    private final List<Callable<CuratorOp>> steps = new ArrayList<>();

    private Change() {
      if (masterEpoch != ANY_VERSION) {
        check(MASTER_EPOCH, masterEpoch);
      }
    }

    public Change create(String node, Consumer<ByteWriter> fields) {
      return create(node, CreateMode.PERSISTENT, fields);
    }

    public Change set(String node, int version, Consumer<ByteWriter> fields) {
      steps.add(() ->
          curator.transactionOp().setData().withVersion(version).forPath(at(node), encode(fields)));
      return this;
    }

    /** False if a node was present, absent or of another version when it should not have been. */
    public boolean commit() {
      boolean done = call(this::attempt);
      if (!done
          && masterEpoch != ANY_VERSION
          && read(MASTER_EPOCH).orElseThrow().version() != masterEpoch) {
        throw Failures.unavailable("another master has taken over");
      }
      return done;
    }

    Change create(String node, CreateMode mode, Consumer<ByteWriter> fields) {
      steps.add(
          () -> curator.transactionOp().create().withMode(mode).forPath(at(node), encode(fields)));
      return this;
    }

    Change delete(String node, int version) {
      steps.add(() -> curator.transactionOp().delete().withVersion(version).forPath(at(node)));
      return this;
    }

    Change check(String node, int version) {
      steps.add(() -> curator.transactionOp().check().withVersion(version).forPath(at(node)));
      return this;
    }

    private boolean attempt() throws Exception {
      List<CuratorOp> operations = new ArrayList<>();
      for (Callable<CuratorOp> step : steps) {
        operations.add(step.call());
      }
      try {
        curator.transaction().forOperations(operations);
        return true;
      } catch (KeeperException.NodeExistsException
          | KeeperException.NoNodeException
          | KeeperException.BadVersionException e) {
        return false;
      }
    }
  }

  private void createFolders() {
    if (read(MASTER_EPOCH).isEmpty()) {
      call(() -> {
        ZKPaths.mkdirs(curator.getZookeeperClient().getZooKeeper(), base);
        return true;
      });
      Change folders = change();
      for (String node : List.of(SERVERS, DRAINED, TABLES, NAMES, LEASES, COMMITS, MASTER_EPOCH)) {
        folders.create(node, out -> {});
      }
      folders.commit();
    }
  }

  private String at(String node) {
    return base + "/" + node;
  }

  private static byte[] encode(Consumer<ByteWriter> fields) {
    ByteWriter out = new ByteWriter().writeByte(FORMAT_VERSION);
    fields.accept(out);
    return out.toArray();
  }

  private static <T> T call(Callable<T> operation) {
    try {
      return operation.call();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.of(e);
    } catch (CorruptDataException e) {
      throw Failures.of(e);
    } catch (Exception e) {
      throw new EblaException(EblaException.Code.UNAVAILABLE, "ZooKeeper: " + e.getMessage(), e);
    }
  }
}
