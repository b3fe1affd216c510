package dev.ebla.server.node;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.Transport;
import dev.ebla.server.coordination.Members;
import dev.ebla.server.coordination.Zk;
import dev.ebla.storage.FileSystems;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.util.MutableHandlerRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's hold on a cluster: file system, ZooKeeper session, port, a client of its own, and
 * threads. Stopping it is like a crash: whatever must be saved is saved before.
 */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final Duration METADATA_TIMEOUT = Duration.ofSeconds(30);
  private static final int DIRECTORY_THREADS = 4;

  /** Where a process finds its cluster, and where it listens. */
  public record Settings(
      URI root,
      Configuration hadoop,
      String zooKeeper,
      String zooKeeperPath,
      Duration sessionTimeout,
      InetSocketAddress bind,
      String host,
      InstantSource clock) {}

  private final String role;
  private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

  /** Ended first, so that no call sees a resource that has been closed. */
  private final Deque<AutoCloseable> activities = new ConcurrentLinkedDeque<>();

  private final List<ExecutorService> pools = new CopyOnWriteArrayList<>();
  private final MutableHandlerRegistry services = new MutableHandlerRegistry();
  private final AtomicBoolean stopping = new AtomicBoolean();
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private volatile @Nullable String failure;

  private final ServerClock clock;
  private final Folders folders;
  private final Zk zk;
  private final Members members;
  private final Transport transport;
  private final String address;
  private final Connection connection;
  private final ExecutorService threads;

  public Node(String role, Settings settings) throws IOException {
    this.role = role;
    clock = new ServerClock(settings.clock());
    threads = pool("task", Integer.MAX_VALUE);
    activities.push(this::stopThreads);
    try {
      FileSystem fs = own(FileSystems.open(settings.root(), settings.hadoop()));
      folders = new Folders(fs, fs.makeQualified(new Path(settings.root())));
      zk =
          own(
              Zk.connect(
                  settings.zooKeeper(), settings.zooKeeperPath(), settings.sessionTimeout()));
      ClusterIdentity.verify(zk, folders);
      members = new Members(zk);
      transport = own(new Transport("ebla-" + role));
      serve(new DirectoryService(zk, members, pool("directory", DIRECTORY_THREADS)));
      int port = listen(settings.bind());
      address = HostAndPort.fromParts(settings.host(), port).toString();
      connection = new Connection("ebla://" + address, METADATA_TIMEOUT);
      activities.push(connection);
      Chore departures =
          repeat(
              "watch for departures", Duration.ofMinutes(1), new Departures(members, connection));
      members.onServersChanged(departures::wake);
      departures.wake();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    zk.onSessionLost(() -> fail("its ZooKeeper session expired"));
  }

  /** The host:port at which others reach this process. */
  public String address() {
    return address;
  }

  public ServerClock clock() {
    return clock;
  }

  public Folders folders() {
    return folders;
  }

  public Zk zk() {
    return zk;
  }

  public Members members() {
    return members;
  }

  public Transport transport() {
    return transport;
  }

  public Connection connection() {
    return connection;
  }

  /** A thread for each task, for work that must never queue behind other work. */
  public Executor threads() {
    return threads;
  }

  public void serve(BindableService service) {
    services.addService(service);
  }

  /** Closes {@code resource} when the node stops, before the ones that it already owns. */
  public <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  /** Threads that are started when needed, and interrupted when the node stops. */
  public ExecutorService pool(String name, int size) {
    ThreadFactory factory =
        new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("ebla-" + role + "-" + name + "-%d")
            .setUncaughtExceptionHandler((thread, error) -> {
              LOG.error("{} died", thread.getName(), error);
              fail(error.toString());
            })
            .build();
    ExecutorService pool;
    if (size == Integer.MAX_VALUE) {
      pool = Executors.newCachedThreadPool(factory);
    } else {
      ThreadPoolExecutor bounded =
          new ThreadPoolExecutor(
              size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), factory);
      bounded.allowCoreThreadTimeOut(true);
      pool = bounded;
    }
    pools.add(pool);
    return pool;
  }

  /** Runs {@code work} after each interval, until the node stops. */
  public Chore repeat(String name, Duration interval, Rpc.Action work) {
    Chore chore = new Chore(name, interval, work);
    threads.execute(() -> chore.repeatUntil(stopping::get));
    return chore;
  }

  public boolean isStopping() {
    return stopping.get();
  }

  /** Stops the node without waiting, because it can no longer work safely. */
  public void fail(String reason) {
    if (stopping.compareAndSet(false, true)) {
      failure = reason;
      LOG.error("The {} stops: {}", role, reason);
      new Thread(this::stop, "ebla-" + role + "-stop").start();
    }
  }

  /** Throws, with the reason, if the node stopped by itself. */
  public void awaitTermination() throws IOException {
    Failures.await(stopped);
    if (failure != null) {
      throw new IOException("the " + role + " stopped: " + failure);
    }
  }

  @Override
  public void close() {
    if (stopping.compareAndSet(false, true)) {
      stop();
    }
    stopped.join();
  }

  private int listen(InetSocketAddress bind) throws IOException {
    Server server = transport.listen(bind).fallbackHandlerRegistry(services).build();
    try {
      server.start();
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on %s:%d (%s); stop what is there, or choose another port"
              .formatted(
                  bind.getHostString(), bind.getPort(), Throwables.getRootCause(e).getMessage()),
          e);
    }
    activities.push(() -> server.shutdownNow().awaitTermination(5, TimeUnit.SECONDS));
    return server.getPort();
  }

  private void stopThreads() throws InterruptedException {
    pools.forEach(ExecutorService::shutdownNow);
    for (ExecutorService pool : pools) {
      if (!pool.awaitTermination(5, TimeUnit.SECONDS)) {
        LOG.warn("The {} leaves work running: {}", role, pool);
      }
    }
  }

  private void stop() {
    for (AutoCloseable next : Iterables.concat(activities, resources)) {
      try {
        next.close();
      } catch (Exception e) {
        LOG.warn("The {} could not close {}", role, next, e);
      }
    }
    stopped.complete(true);
  }
}
