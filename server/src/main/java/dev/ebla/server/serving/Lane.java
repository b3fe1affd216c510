package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.server.node.Node;
import dev.ebla.server.tablet.OwnedTablet;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One kind of background work, on a few tablets at a time. A tablet on which it fails gets a rest.
 * METADATA's own work never waits for a thread, since all other work waits for it.
 */
final class Lane {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
  private static final long REST_NANOS = 2_000_000_000L;

  private final Node node;
  private final String verb;
  private final Executor threads;
  private final Set<OwnedTablet> busy = ConcurrentHashMap.newKeySet();
  private final Map<OwnedTablet, Long> failedAt = new ConcurrentHashMap<>();

  interface Work {
    void on(OwnedTablet tablet) throws IOException, InterruptedException;
  }

  Lane(Node node, String verb, int width) {
    this.node = node;
    this.verb = verb;
    this.threads = node.pool("upkeep", width);
  }

  /** Does nothing if the tablet is in the lane already, or resting. */
  void start(OwnedTablet owned, Work work) {
    failedAt.values().removeIf(when -> System.nanoTime() - when > REST_NANOS);
    if (!failedAt.containsKey(owned) && busy.add(owned)) {
      boolean isSystem = MetadataRows.isSystem(owned.tablet().table().id());
      (isSystem ? node.threads() : threads).execute(() -> run(owned, work));
    }
  }

  /** Runs {@code work} on this thread, once the lane's other work on the tablet has ended. */
  void runNow(OwnedTablet owned, Work work) throws IOException, InterruptedException {
    while (!busy.add(owned)) {
      Thread.sleep(5);
    }
    try {
      work.on(owned);
    } finally {
      busy.remove(owned);
    }
  }

  boolean holds(OwnedTablet owned) {
    return busy.contains(owned);
  }

  private void run(OwnedTablet owned, Work work) {
    try {
      work.on(owned);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException | RuntimeException e) {
      failedAt.put(owned, System.nanoTime());
      if (!node.isStopping() && Failures.of(e).code() != EblaException.Code.UNAVAILABLE) {
        LOG.warn("Cannot {} {}", verb, owned.tablet().record(), e);
      }
    } finally {
      busy.remove(owned);
    }
  }
}
