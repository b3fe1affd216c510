package dev.ebla.server.coordination;

import com.google.common.collect.Sets;
import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.ServerInfo;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.CreateMode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who is in the cluster: the master, and the tablet servers that hold their locks. */
public final class Members {
  private static final Logger LOG = LoggerFactory.getLogger(Members.class);
  private static final String MASTER = "master";

  private final Zk zk;

  /** What a server's node says never changes, so each is read once. */
  private final Map<String, ServerInfo> known = new ConcurrentHashMap<>();

  public Members(Zk zk) {
    this.zk = zk;
  }

  /** By id. A server that held its lock before this call, and is not here, is dead. */
  public Map<String, ServerInfo> liveServers() {
    zk.catchUp();
    Map<String, ServerInfo> live = new TreeMap<>();
    for (String id : zk.children(Zk.SERVERS)) {
      Optional.ofNullable(known.get(id))
          .or(() -> zk.read(Zk.SERVERS + "/" + id).map(node -> ServerInfo.readFrom(node.fields())))
          .ifPresent(server -> live.put(id, server));
    }
    known.putAll(live);
    known.keySet().retainAll(live.keySet());
    return live;
  }

  /** Those of {@code live} that may be given tablets: all, if every one has been drained. */
  public List<ServerInfo> willing(Collection<ServerInfo> live) {
    Set<String> drained = drained();
    List<ServerInfo> others = live.stream().filter(one -> !drained.contains(one.id())).toList();
    return others.isEmpty() ? List.copyOf(live) : others;
  }

  /** The ids of the servers that are to hold no tablets. Some may have stopped since. */
  public Set<String> drained() {
    return Set.copyOf(zk.children(Zk.DRAINED));
  }

  /** Marks a server until it stops, and clears the marks of those that have. */
  public void markDrained(ServerInfo server) {
    for (String stopped : Sets.difference(drained(), liveServers().keySet())) {
      zk.change().delete(Zk.DRAINED + "/" + stopped, Zk.ANY_VERSION).commit();
    }
    zk.change().create(Zk.DRAINED + "/" + server.id(), out -> {}).commit();
  }

  public void onServersChanged(Runnable listener) {
    zk.watch(Zk.SERVERS, listener);
  }

  /** The master's host:port. */
  public Optional<String> master() {
    return zk.read(MASTER).map(node -> node.fields().readString());
  }

  /** Waits for the master lock. Changes made through the result fail once it has been lost. */
  public Zk becomeMaster(String address) {
    Semaphore changed = new Semaphore(0);
    zk.watch(MASTER, changed::release);
    while (true) {
      int epoch = zk.read(Zk.MASTER_EPOCH).orElseThrow().version();
      if (zk.change()
          .create(MASTER, CreateMode.EPHEMERAL, out -> out.writeString(address))
          .set(Zk.MASTER_EPOCH, epoch, out -> {})
          .commit()) {
        return zk.asMaster(epoch + 1);
      }
      master().ifPresent(other -> LOG.info("Waiting for the master at {} to stop", other));
      try {
        if (changed.tryAcquire(1, TimeUnit.MINUTES)) {
          changed.drainPermits();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw Failures.of(e);
      }
    }
  }
}
