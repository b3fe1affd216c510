package dev.ebla.client.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.TabletLocation;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.Location;
import dev.ebla.protocol.RowUnpacker;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.DirectoryGrpc.DirectoryBlockingStub;
import dev.ebla.protocol.wire.MasterGrpc;
import dev.ebla.protocol.wire.MasterGrpc.MasterBlockingStub;
import io.grpc.Channel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** What the calls of one client share: channels, the location cache, and threads for retries. */
public final class Connection implements AutoCloseable {
  private static final int LOOKUP_THREADS = 4;

  private final Duration timeout;
  private final Links links;
  private final Directory directory;
  private final Locator locator;
  private final ScheduledExecutorService lookups;
  private final ScheduledExecutorService watchdog;
  private final ExecutorService callbacks;
  private final Set<RowCall> waitingToRetry = ConcurrentHashMap.newKeySet();

  /** Contacts no server until the first call. */
  @SuppressWarnings("FutureReturnValueIgnored") // the periodic task ends with its executor
  public Connection(String address, Duration timeout) {
    List<String> seeds = Directory.parse(address);
    this.timeout = Retry.checked(timeout);
    locator = new Locator(this);
    links = new Links(locator::forgetServer);
    directory = new Directory(address, seeds, links);
    callbacks = new ForkJoinPool();
    lookups = Executors.newScheduledThreadPool(LOOKUP_THREADS, daemons("ebla-lookup-%d"));
    // A thread of its own, since all the others may be waiting for a server that is frozen.
    watchdog = Executors.newSingleThreadScheduledExecutor(daemons("ebla-deadlines"));
    long interval = Links.CHECK_INTERVAL.toMillis();
    watchdog.scheduleWithFixedDelay(this::checkProgress, interval, interval, TimeUnit.MILLISECONDS);
  }

  private static ThreadFactory daemons(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name).build();
  }

  private void checkProgress() {
    links.checkProgress();
    waitingToRetry.stream().filter(RowCall::isOverdue).forEach(RowCall::expire);
  }

  public Duration timeout() {
    return timeout;
  }

  public Directory directory() {
    return directory;
  }

  public Channel channel(String address) {
    return links.to(address).channel();
  }

  /**
   * Fails the calls that wait for a server which is known to be dead, so that they go elsewhere.
   */
  public void abandon(String address) {
    locator.forgetServer(address);
    links.drop(address);
  }

  /** The reply's body. The future completes on an event loop. */
  public CompletableFuture<Bytes> call(TableDescriptor table, Call call) {
    return call(table, call, timeout);
  }

  public CompletableFuture<Bytes> call(TableDescriptor table, Call call, Duration within) {
    return new RowCall(this, table, call, within).start();
  }

  public CompletableFuture<Optional<Row>> get(
      TableDescriptor table, Bytes row, Selection selection) {
    return get(table, row, selection, timeout);
  }

  public CompletableFuture<Optional<Row>> get(
      TableDescriptor table, Bytes row, Selection selection, Duration within) {
    return call(table, new Call.Get(row, selection), within)
        .thenCompose(body ->
            body.equals(Call.Get.TOO_LARGE)
                ? CompletableFuture.supplyAsync(
                    () -> scanRow(table, row, selection, within), callbacks)
                : CompletableFuture.completedFuture(RowUnpacker.rowOf(body)));
  }

  private Optional<Row> scanRow(
      TableDescriptor table, Bytes row, Selection selection, Duration within) {
    try (Scan scan = Scan.ofRows(this, table, RowSet.of(RowRange.row(row)), selection, 1)) {
      return scan.within(within).hasNext() ? Optional.of(scan.next()) : Optional.empty();
    }
  }

  /** The same result, on a thread where a user's callback may block. */
  public <T> CompletableFuture<T> offEventLoop(CompletableFuture<T> result) {
    return result.whenCompleteAsync((value, failure) -> {}, this::runOffEventLoop);
  }

  void runOffEventLoop(Runnable task) {
    try {
      callbacks.execute(task);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }

  public <T> T askAny(Function<DirectoryBlockingStub, T> question) {
    return newRetry().run(() -> directory.ask(question));
  }

  /**
   * The timeout limits the search for a master, not its work: a flush or a commit takes as long as
   * the data needs, and the channel's pings notice a master that has died.
   */
  public <T> T askMaster(Function<MasterBlockingStub, T> question) {
    Retry retry = newRetry();
    return retry.run(() -> {
      String master = directory.locate().getMaster();
      if (master.isEmpty()) {
        throw Failures.unavailable("the cluster has no master; start one");
      }
      return retry.excusing(() -> question.apply(MasterGrpc.newBlockingStub(channel(master))));
    });
  }

  public List<TabletLocation> tabletsOf(TableDescriptor table) {
    List<TabletLocation> tablets = new ArrayList<>();
    for (Location tablet : newRetry().run(() -> locator.all(table))) {
      ServerInfo owner = requireNonNull(tablet.owner());
      String dataNode = owner.dataNode().isEmpty() ? null : owner.dataNode();
      tablets.add(new TabletLocation(tablet.range(), owner.address(), owner.host(), dataNode));
    }
    return tablets;
  }

  @Override
  public void close() {
    watchdog.shutdownNow();
    lookups.shutdownNow();
    links.close();
    EblaException closed = new EblaException(Code.CANCELLED, "the client is closed");
    waitingToRetry.forEach(call -> call.abandon(closed));
    callbacks.shutdown();
  }

  Retry newRetry() {
    return new Retry(timeout);
  }

  Links links() {
    return links;
  }

  Locator locator() {
    return locator;
  }

  void stopWaiting(RowCall call) {
    waitingToRetry.remove(call);
  }

  /**
   * Runs {@code attempt} where it may block. Until that calls {@link #stopWaiting}, {@code call}
   * fails if its time runs out or the client closes.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the attempt reports through call
  void later(long nanos, RowCall call, Runnable attempt) {
    waitingToRetry.add(call);
    try {
      lookups.schedule(attempt, nanos, TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException closed) {
      waitingToRetry.remove(call);
      call.abandon(Failures.of(closed));
    }
  }
}
