package dev.ebla.server;

import static dev.ebla.server.Fixtures.put;
import static org.awaitility.Awaitility.await;

import dev.ebla.client.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that each write new rows under their own digit, and note what was acknowledged. */
public final class Writers implements AutoCloseable {
  private final Map<String, String> acknowledged = new ConcurrentHashMap<>();
  private final List<Future<?>> running = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean stopped;

  public Writers(Table table, int count) {
    for (int writer = 0; writer < count; writer++) {
      String prefix = writer + "-";
      running.add(
          threads.submit(() -> {
            for (int n = 0; !stopped; n++) {
              table.mutate(put(prefix + n, "v" + n));
              acknowledged.put(prefix + n, "v" + n);
            }
          }));
    }
  }

  public Map<String, String> acknowledged() {
    return new TreeMap<>(acknowledged);
  }

  public void awaitMore(int rows) {
    int wanted = acknowledged.size() + rows;
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .until(() -> acknowledged.size() >= wanted);
  }

  /** Throws if any write failed. */
  public Map<String, String> stop() throws ExecutionException, InterruptedException {
    stopped = true;
    for (Future<?> writer : running) {
      writer.get();
    }
    return acknowledged();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
