package dev.ebla.server.coordination;

import dev.ebla.client.internal.Failures;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.protocol.ServerInfo;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.zookeeper.CreateMode;

/**
 * A tablet server's right to serve. A paused server hears of nothing, so it goes by its own clock:
 * each renewal is good for one lease. ZooKeeper ends a session no sooner, and a master that has
 * revoked the lock waits as long before it deletes it.
 */
public final class ServerLock {
  private static final int NOT_REVOKED = 0;

  private final Zk zk;
  private final String node;
  private final LongSupplier nanoTime;
  private final Duration lease;
  private volatile long heldUntil;

  /** Takes the lock, which adds the server to the live ones. */
  public ServerLock(Zk zk, ServerInfo server, Duration longestLease, LongSupplier nanoTime) {
    this.zk = zk;
    this.node = nodeOf(server);
    this.nanoTime = nanoTime;
    this.lease = Collections.min(List.of(longestLease, zk.sessionTimeout()));

    if (!extendBy(zk.change().create(node, CreateMode.EPHEMERAL, fieldsOf(server, lease)))) {
      throw Failures.unavailable("cannot create the lock " + node + " in ZooKeeper");
    }
  }

  /**
   * Makes a server's renewals fail from now on. Returns how long it may still serve, after which
   * its lock can be deleted; or nothing, if the lock has gone.
   */
  public static Optional<Duration> revoke(Zk master, ServerInfo server) {
    return master
        .read(nodeOf(server))
        .flatMap(lock -> {
          ServerInfo.readFrom(lock.fields());
          Duration lease = Duration.ofMillis(lock.fields().readVarint());
          boolean revoked =
              master.change().set(nodeOf(server), Zk.ANY_VERSION, fieldsOf(server, lease)).commit();
          return revoked ? Optional.of(lease) : Optional.empty();
        });
  }

  /** Takes the server out of the live ones, and so lets its tablets be reassigned. */
  public static void delete(Zk master, ServerInfo server) {
    master.change().delete(nodeOf(server), Zk.ANY_VERSION).commit();
  }

  public Duration renewalInterval() {
    return lease.dividedBy(5);
  }

  /**
   * False if the lock is gone or revoked. The check is a write, which needs a quorum: a ZooKeeper
   * server that is cut off would go on answering reads.
   */
  public boolean renew() {
    return extendBy(zk.change().check(node, NOT_REVOKED));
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
    heldUntil = held ? sent + lease.toNanos() / 10 * 9 : sent;
    return held;
  }

  private static String nodeOf(ServerInfo server) {
    return Zk.SERVERS + "/" + server.id();
  }

  private static Consumer<ByteWriter> fieldsOf(ServerInfo server, Duration lease) {
    return out -> {
      server.writeTo(out);
      out.writeVarint(lease.toMillis());
    };
  }
}
