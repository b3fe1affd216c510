package dev.ebla.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A thread for each digit, which writes new rows under it and notes what was acknowledged. */
final class WriteLoad implements AutoCloseable {
  private static final int DIGITS = 10;
  private static final int MORE_ROWS = 100;

  private final Table table;
  private final Map<String, String> acknowledged = new ConcurrentHashMap<>();
  private final List<Semaphore> progress = new ArrayList<>();
  private final List<Future<?>> writers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  WriteLoad(Table table) {
    this.table = table;
    for (int digit = 0; digit < DIGITS; digit++) {
      String prefix = digit + "-";
      Semaphore written = new Semaphore(0);
      progress.add(written);
      writers.add(threads.submit(() -> write(prefix, written)));
    }
  }

  static Map<String, String> contents(Table table) {
    Map<String, String> rows = new HashMap<>();
    try (RowScanner scan = table.scan(RowSet.ALL, Selection.NEWEST)) {
      scan.forEach(row -> rows.put(row.key().toUtf8(), row.cells().get(0).value().toUtf8()));
    }
    return rows;
  }

  Table table() {
    return table;
  }

  Map<String, String> acknowledged() {
    return new HashMap<>(acknowledged);
  }

  /** Returns when every writer has got further. */
  void awaitMore() throws InterruptedException {
    progress.forEach(Semaphore::drainPermits);
    for (Semaphore written : progress) {
      assertThat(written.tryAcquire(MORE_ROWS, 2, TimeUnit.MINUTES)).as("writes go on").isTrue();
    }
  }

  void checkAllAreReadable() {
    Map<String, String> missing = acknowledged();
    contents(table).forEach(missing::remove);
    assertThat(missing).isEmpty();
  }

  void checkNoneFailed() {
    assertThat(writers).noneMatch(Future::isDone);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void write(String prefix, Semaphore written) {
    for (int n = 0; ; n++) {
      table.mutate(RowMutation.builder(prefix + n).set("f", "q", "v" + n).build());
      acknowledged.put(prefix + n, "v" + n);
      written.release();
    }
  }
}
