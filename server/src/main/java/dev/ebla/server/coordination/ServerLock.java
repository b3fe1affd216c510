package dev.ebla.server.coordination;

import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.ServerInfo;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.zookeeper.CreateMode;

/**
 * A tablet server's right to serve. A paused server hears of nothing, so it goes by its own clock:
 * ZooKeeper ends a session no sooner than one timeout after the last request that it received.
 */
public final class ServerLock {
  private final Zk zk;
  private final String node;
  private final LongSupplier nanoTime;
  private final Duration timeout;
  private volatile long heldUntil;

  /** Takes the lock, which adds the server to the live ones. */
  public ServerLock(Zk zk, ServerInfo server, LongSupplier nanoTime) {
    this.zk = zk;
    this.node = Zk.SERVERS + "/" + server.id();
    this.nanoTime = nanoTime;
    this.timeout = zk.sessionTimeout();
    if (!extendBy(zk.change().create(node, CreateMode.EPHEMERAL, server::writeTo))) {
      throw Failures.unavailable("cannot create the lock " + node + " in ZooKeeper");
    }
  }

  public Duration renewalInterval() {
    return timeout.dividedBy(8);
  }

  /**
   * False if the lock is gone. The check is a write, which needs a quorum: a ZooKeeper server that
   * is cut off would go on answering reads.
   */
  public boolean renew() {
    return extendBy(zk.change().check(node, Zk.ANY_VERSION));
  }

  /** Throws if other servers may have this one's tablets by now. Call it last before answering. */
  public void check() {
    if (nanoTime.getAsLong() - heldUntil >= 0) {
      throw Failures.unavailable("the server is not sure that it still holds its lock");
    }
  }

  private boolean extendBy(Zk.Change request) {
    long sent = nanoTime.getAsLong();
    boolean held = request.commit();
    // The margin allows for clocks that run at different rates.
    heldUntil = held ? sent + timeout.toNanos() / 10 * 9 : sent;
    return held;
  }
}
