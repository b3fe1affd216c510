package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import dev.ebla.client.EblaException;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.ServerId;
import dev.ebla.protocol.wire.TabletControlGrpc.TabletControlFutureStub;
import dev.ebla.server.coordination.ServerLock;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Chore;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the lock from a server that the master cannot reach, without waiting for its session.
 *
 * <p>A port that refuses connections, or at which another server answers, is a process that has
 * gone. A slow one still accepts them, and gets far longer. The judgement may be wrong and still do
 * no harm: the lock is first revoked, and deleted only when the server's lease has run out.
 */
final class Sentry {
  private static final Logger LOG = LoggerFactory.getLogger(Sentry.class);
  private static final Duration INTERVAL = Duration.ofMillis(200);
  private static final Duration ROLL_CALL_INTERVAL = Duration.ofMinutes(1);
  private static final int REFUSALS = 2;
  private static final int PROBE_SECONDS = 5;

  private final MasterState master;
  private final Assigner assigner;
  private final Chore patrols;
  private final AtomicBoolean serversChanged = new AtomicBoolean();
  private final Map<ServerInfo, Watch> watches = new ConcurrentHashMap<>();

  Sentry(MasterState master, Assigner assigner) {
    this.master = master;
    this.assigner = assigner;
    this.patrols = master.node().repeat("watch on the servers", INTERVAL, this::patrol);
  }

  void start() {
    master.node().members().onServersChanged(() -> serversChanged.set(true));
    serversChanged.set(true);
    master.node().repeat("roll call", ROLL_CALL_INTERVAL, this::callRoll).wake();
  }

  /** A master that reaches nobody, or finds most servers silent, may itself be the one cut off. */
  private void patrol() {
    if (serversChanged.getAndSet(false)) {
      listServers();
    }
    long answering = watches.values().stream().filter(Watch::answers).count();
    for (Watch watch : watches.values()) {
      if ((watch.isGone() && answering > 0)
          || (watch.isSilent() && 2 * answering >= watches.size())) {
        watch.evict();
      }
      watch.probe();
    }
  }

  private void callRoll() throws IOException, InterruptedException {
    for (TabletRecord tablet : new RollCall(master).mislaid()) {
      takeLock(requireNonNull(tablet.owner()), "has lost " + tablet);
    }
  }

  private void listServers() {
    try {
      Set<ServerInfo> live = Set.copyOf(master.node().members().liveServers().values());
      watches.keySet().retainAll(live);
      live.forEach(server -> watches.computeIfAbsent(server, Watch::new));
    } catch (EblaException e) {
      serversChanged.set(true);
      throw e;
    }
  }

  /** The log is fenced during the wait, since HDFS needs about as long. */
  private void takeLock(ServerInfo server, String fault) throws IOException, InterruptedException {
    Optional<Duration> lease = ServerLock.revoke(master.zk(), server);
    long revoked = System.nanoTime();
    if (lease.isPresent()) {
      LOG.warn("Revoked the lock of {}, which {}", server.address(), fault);
      assigner.fence(server);
      LOG.info("Fenced the log of {}", server.address());
      while (System.nanoTime() - revoked < lease.get().toNanos()) {
        if (!master.node().members().liveServers().containsKey(server.id())) {
          return; // its session has ended
        }
        Thread.sleep(50);
      }
      ServerLock.delete(master.zk(), server);
    }
  }

  /** What the probes of one server have shown. */
  private final class Watch implements FutureCallback<ServerId> {
    private final ServerInfo server;
    private final AtomicBoolean probing = new AtomicBoolean();
    private final AtomicBoolean evicting = new AtomicBoolean();

    // Guarded by this.
    private boolean answers;
    private int refusals;
    private long answeredAt = System.nanoTime();
    private long failedAt = answeredAt;

    Watch(ServerInfo server) {
      this.server = server;
    }

    synchronized boolean answers() {
      return answers;
    }

    synchronized boolean isGone() {
      return refusals >= REFUSALS;
    }

    synchronized boolean isSilent() {
      return failedAt - answeredAt > master.limits().longestSilence().toNanos();
    }

    void probe() {
      TabletControlFutureStub stub = TabletCalls.stub(master, server);
      if (probing.compareAndSet(false, true)) {
        Futures.addCallback(
            stub.withDeadlineAfter(PROBE_SECONDS, TimeUnit.SECONDS)
                .identify(Nothing.getDefaultInstance()),
            this,
            MoreExecutors.directExecutor());
      }
    }

    void evict() {
      if (evicting.compareAndSet(false, true)) {
        master
            .node()
            .threads()
            .execute(() -> {
              try {
                takeLock(server, "cannot be reached");
              } catch (IOException | EblaException e) {
                LOG.warn("Cannot take the lock of {}: {}", server.address(), e.getMessage());
                evicting.set(false);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
      }
    }

    @Override
    public void onSuccess(@Nullable ServerId reply) {
      boolean same = requireNonNull(reply).getId().equals(server.id());
      note(same, !same);
    }

    /** A connection that times out fails with a subclass. */
    @Override
    public void onFailure(Throwable error) {
      note(false, Throwables.getRootCause(error).getClass() == ConnectException.class);
    }

    private synchronized void note(boolean answered, boolean refused) {
      boolean isNews = answers ? !answered : refused && refusals < REFUSALS;
      answers = answered;
      refusals = refused ? refusals + 1 : 0;
      if (answered) {
        answeredAt = System.nanoTime();
      } else {
        failedAt = System.nanoTime();
      }
      probing.set(false);
      if (isNews) {
        patrols.wake();
      }
    }
  }
}
