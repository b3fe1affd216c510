package dev.ebla.server.embedded;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.server.Master;
import dev.ebla.server.ServerConfig;
import dev.ebla.server.TabletServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * ZooKeeper, a master and tablet servers in this process, on loopback. They are the ones that a
 * real cluster runs, and they sync as those do. Other processes join through {@link
 * ClusterDirectory}.
 */
public final class EmbeddedCluster implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedCluster.class);

  /** The parts live and die together, so a suspended process must not lose its own locks. */
  private static final String SESSION_TIMEOUT = "5d";

  private interface Part {
    void awaitTermination() throws IOException;
  }

  private final Path directory;
  private final EmbeddedOptions options;
  private final DirectoryLock lock;
  private final EmbeddedZooKeeper zooKeeper;
  private final Configuration hadoop;
  private final NavigableMap<Integer, TabletServer> servers = new TreeMap<>();
  private final CompletableFuture<Optional<IOException>> ended = new CompletableFuture<>();
  private @Nullable Master master;
  private int masterPort;
  private boolean closed;
  private @Nullable IOException failure;

  private EmbeddedCluster(Path directory, EmbeddedOptions options, DirectoryLock lock)
      throws IOException {
    this.directory = directory;
    this.options = options;
    this.lock = lock;
    this.masterPort = options.port();
    this.hadoop = options.hadoop().get();
    this.zooKeeper = new EmbeddedZooKeeper(directory.resolve(DirectoryLock.ZOOKEEPER));
  }

  public static EmbeddedCluster start(Path directory) throws IOException {
    return start(directory, EmbeddedOptions.DEFAULTS);
  }

  /** Creates the directory if it is absent. Fails if its cluster is running. */
  public static EmbeddedCluster start(Path directory, EmbeddedOptions options) throws IOException {
    Path real = DirectoryLock.prepare(directory);
    DirectoryLock lock = DirectoryLock.take(real);
    if (lock.isGuest()) {
      lock.close();
      throw new IOException(
          "the cluster in " + directory + " is already running, at " + lock.address());
    }
    return start(real, options, lock);
  }

  static EmbeddedCluster start(Path directory, EmbeddedOptions options, DirectoryLock lock)
      throws IOException {
    EmbeddedCluster cluster = null;
    try {
      cluster = new EmbeddedCluster(directory, options, lock);
      // Taking the directory's lock has proved that whoever held these sessions is dead.
      cluster.zooKeeper.expireSessions();
      for (int i = 0; i < options.servers(); i++) {
        cluster.startServer(i);
      }
      lock.publish(cluster.startMaster());
      return cluster;
    } catch (IOException | RuntimeException e) {
      if (cluster != null) {
        cluster.kill();
      }
      lock.close();
      throw e;
    }
  }

  /** {@code ebla://127.0.0.1:port}. */
  public String address() {
    return lock.address();
  }

  /** The settings with which a further master or tablet server joins this cluster. */
  public ServerConfig config() {
    return config(Map.of());
  }

  /** A tablet server's host:port, as {@code Admin.tablets} gives it. */
  public synchronized String serverAddress(int index) {
    return server(index).address().substring("ebla://".length());
  }

  /** Starts a tablet server, in the place of one that was stopped or as a further one. */
  public synchronized void startServer(int index) throws IOException {
    if (servers.containsKey(index)) {
      throw new IllegalArgumentException("tablet server " + index + " is running");
    }
    TabletServer server =
        TabletServer.start(config(options.serverSettings().getOrDefault(index, Map.of())));
    servers.put(index, server);
    watch(server::awaitTermination, () -> servers.remove(index, server) && servers.isEmpty());
  }

  /** Stops a tablet server with no flush, so that its tablets are recovered from its log. */
  public synchronized void killServer(int index) {
    server(index).kill();
    servers.remove(index);
  }

  /** Stops a tablet server after it has flushed and given up its tablets. */
  public synchronized void stopServer(int index) {
    server(index).close();
    servers.remove(index);
  }

  /** Starts a master on the last one's port, and returns its address. */
  public synchronized String startMaster() throws IOException {
    if (master != null) {
      throw new IllegalStateException("the master is running");
    }
    master = Master.start(config());
    watch(master::awaitTermination, () -> true);
    masterPort = URI.create(master.address()).getPort();
    return master.address();
  }

  public synchronized void killMaster() {
    if (master != null) {
      master.close();
      master = null;
    }
  }

  /**
   * Flushes every tablet, does the compactions, splits and moves that are due, and collects files.
   */
  public synchronized void catchUp() throws IOException, InterruptedException {
    TabletServer.catchUp(List.copyOf(servers.values()));
    if (master != null && !servers.isEmpty()) {
      master.catchUp();
    }
  }

  /** Stops everything at once, as a crash of the process would. */
  public synchronized void kill() throws IOException {
    if (!closed) {
      closed = true;
      try (lock;
          zooKeeper) {
        killMaster();
        servers.values().forEach(TabletServer::kill);
      } finally {
        ended.complete(Optional.ofNullable(failure));
      }
    }
  }

  /** Returns once the cluster is closed. Throws, with the reason, if it stops by itself. */
  public void awaitTermination() throws IOException {
    Optional<IOException> cause = Failures.await(ended);
    if (cause.isPresent()) {
      throw cause.get();
    }
  }

  /**
   * Waits for the processes that have joined, finishes the maintenance that is due, and stops.
   * Throws, with the reason, if the cluster has stopped by itself.
   */
  @Override
  public synchronized void close() {
    if (failure != null) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
    if (closed) {
      return;
    }
    try {
      try {
        lock.awaitGuests();
        finishMaintenance();
        killMaster();
        TabletServer.closeAll(List.copyOf(servers.values()));
      } finally {
        kill();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Nobody would replace the last server or the master, so clients are spared the wait. */
  private void watch(Part part, BooleanSupplier wasVital) {
    Runnable watcher =
        () -> {
          try {
            part.awaitTermination();
          } catch (IOException cause) {
            partFailed(cause, wasVital);
          }
        };
    new ThreadFactoryBuilder()
        .setDaemon(true)
        .setNameFormat("ebla-embedded-watch")
        .build()
        .newThread(watcher)
        .start();
  }

  private synchronized void partFailed(IOException cause, BooleanSupplier wasVital) {
    if (!closed && wasVital.getAsBoolean()) {
      failure = cause;
      try {
        kill();
      } catch (IOException e) {
        cause.addSuppressed(e);
      }
    }
  }

  /** A cluster that runs for one command at a time would otherwise never do any. */
  private void finishMaintenance() {
    try {
      catchUp();
    } catch (IOException | EblaException e) {
      LOG.warn("Leaving maintenance for the next start", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private TabletServer server(int index) {
    TabletServer server = servers.get(index);
    if (server == null) {
      throw new IllegalArgumentException(
          "tablet server " + index + " is not running; these are: " + servers.keySet());
    }
    return server;
  }

  private ServerConfig config(Map<String, String> own) {
    URI root =
        options.root() == null ? directory.resolve(DirectoryLock.DATA).toUri() : options.root();
    // The heap is shared with the command or the test that runs the cluster.
    String share = Long.toString(Runtime.getRuntime().maxMemory() / 8 * 3 / options.servers());
    Map<String, String> settings = new HashMap<>();
    settings.put("root", new org.apache.hadoop.fs.Path(root).toString());
    settings.put("zookeeper", zooKeeper.address());
    settings.put("zookeeper.session-timeout", SESSION_TIMEOUT);
    settings.put("lock.lease", SESSION_TIMEOUT);
    settings.put("master.port", Integer.toString(masterPort));
    settings.put("tablet-server.port", "0");
    settings.put("memory.size", share);
    settings.putAll(options.settings());
    settings.putAll(own);
    return new ServerConfig(settings, hadoop, options.clock());
  }
}
