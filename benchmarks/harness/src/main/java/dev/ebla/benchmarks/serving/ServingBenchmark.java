package dev.ebla.benchmarks.serving;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ebla.benchmarks.serving.ServingStore.Client;
import dev.ebla.benchmarks.serving.ServingStore.Entry;
import dev.ebla.benchmarks.trial.Effort;
import dev.ebla.benchmarks.trial.Measurement.Unit;
import dev.ebla.benchmarks.trial.Timer;
import dev.ebla.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The six benchmarks of the Bigtable paper's section 7. Every value read is checked in full. */
public final class ServingBenchmark {
  private static final int USUAL_ROWS = 300_000;
  private static final int THREADS = 8;
  private static final int TABLETS = 4;
  private static final int VALUE_BYTES = 1000;
  private static final int BATCH_ROWS = 500;
  private static final int SCAN_ROWS = 2_500;
  private static final String READ_TABLE = "reads";

  /** The table is this many times the block cache, and the cache four times the rows in memory. */
  private static final int TABLE_TO_CACHE = 8;

  private static final int TABLE_TO_MEMORY = 4 * TABLE_TO_CACHE;

  /** Handles the rows numbered [from, to). */
  private interface Call {
    void run(Client client, int from, int to) throws IOException;
  }

  private final Trial trial;
  private final ServingStore store;
  private final int rows;
  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
  private int tables;

  public ServingBenchmark(Trial trial, ServingStore store) {
    this.trial = trial;
    this.store = store;
    this.rows = trial.effort().rowsOr(USUAL_ROWS);
  }

  /** The block cache that each server must be started with. */
  public static long cacheBytes(Effort effort) {
    return (long) effort.rowsOr(USUAL_ROWS) * VALUE_BYTES / TABLE_TO_CACHE;
  }

  public void run() throws Exception {
    create(READ_TABLE);
    try (Client client = store.client(READ_TABLE)) {
      for (int row = 0; row < rows; row += BATCH_ROWS) {
        IntStream batch = IntStream.range(row, Math.min(rows, row + BATCH_ROWS));
        client.putAll(batch.mapToObj(ServingBenchmark::entry).toList());
      }
    }
    store.flush(READ_TABLE);

    round(); // The warm-up.
    Map<String, List<Double>> rates = new LinkedHashMap<>();
    for (int i = 0; i < trial.effort().rounds(); i++) {
      round()
          .forEach((name, rate) -> rates.computeIfAbsent(name, n -> new ArrayList<>()).add(rate));
    }
    String section = String.format(Locale.ROOT, "serving, %,d rows", rows);
    for (Map.Entry<String, List<Double>> rate : rates.entrySet()) {
      trial.report(section, "", rate.getKey(), Unit.ROWS_A_SECOND, rate.getValue());
    }
    pool.shutdown();
  }

  private Map<String, Double> round() throws Exception {
    Map<String, Double> rates = new LinkedHashMap<>();
    rates.put("Sequential writes", writes(row -> row));
    rates.put("Random writes", writes(row -> new SplittableRandom(row).nextInt(rows)));
    rates.put("Sequential reads", reads(row -> row));
    rates.put("Random reads", reads(row -> ThreadLocalRandom.current().nextInt(rows)));
    int inMemory = Math.max(1, rows / TABLE_TO_MEMORY);
    try (Client client = store.client(READ_TABLE)) {
      for (int row = 0; row < inMemory; row++) {
        get(client, row);
      }
    }
    rates.put(
        "Random reads from memory", reads(row -> ThreadLocalRandom.current().nextInt(inMemory)));
    rates.put("Scans", phase(READ_TABLE, SCAN_ROWS, ServingBenchmark::scan));
    return rates;
  }

  private double writes(IntUnaryOperator order) throws Exception {
    String table = "writes" + tables++;
    create(table);
    AtomicInteger last = new AtomicInteger();
    Call put =
        (client, from, to) -> {
          int row = order.applyAsInt(from);
          client.put(entry(row));
          last.set(row);
        };
    double rate = phase(table, 1, put);
    store.flush(table);
    try (Client client = store.client(table)) {
      get(client, last.get());
    }
    return rate;
  }

  private double reads(IntUnaryOperator order) throws Exception {
    return phase(READ_TABLE, 1, (client, from, to) -> get(client, order.applyAsInt(from)));
  }

  /** Each thread goes round its own share of the rows until time is up. Returns rows a second. */
  private double phase(String table, int rowsPerCall, Call call) throws Exception {
    Timer timer = Timer.start();
    List<Callable<Long>> threads = new ArrayList<>();
    for (int thread = 0; thread < THREADS; thread++) {
      int first = boundary(thread, THREADS);
      int end = boundary(thread + 1, THREADS);
      threads.add(() -> {
        long done = 0;
        try (Client client = store.client(table)) {
          while (timer.seconds() < trial.effort().phaseSeconds()) {
            int from = first + (int) (done % (end - first));
            int to = Math.min(end, from + rowsPerCall);
            call.run(client, from, to);
            done += to - from;
          }
        }
        return done;
      });
    }
    long done = 0;
    for (Future<Long> thread : pool.invokeAll(threads)) {
      done += thread.get();
    }
    return done / timer.seconds();
  }

  private void create(String table) throws Exception {
    store.create(
        table, IntStream.range(1, TABLETS).mapToObj(i -> key(boundary(i, TABLETS))).toList());
  }

  private int boundary(int part, int parts) {
    return (int) ((long) rows * part / parts);
  }

  private static void get(Client client, int row) throws IOException {
    check(row, client.get(key(row)));
  }

  private static void scan(Client client, int from, int to) throws IOException {
    AtomicInteger next = new AtomicInteger(from);
    client.scan(key(from), key(to), value -> check(next.getAndIncrement(), value));
    if (next.get() != to) {
      throw new IllegalStateException("a scan up to row " + to + " ended at " + next);
    }
  }

  private static void check(int row, ByteBuffer value) {
    if (!value.equals(value(row))) {
      throw new IllegalStateException("row " + row + " has the wrong value");
    }
  }

  private static Entry entry(int row) {
    return new Entry(key(row), value(row).array());
  }

  private static byte[] key(int row) {
    return Long.toString(10_000_000_000L + row).substring(1).getBytes(US_ASCII);
  }

  /** Incompressible, as in the paper. */
  private static ByteBuffer value(int row) {
    SplittableRandom random = new SplittableRandom(row);
    ByteBuffer value = ByteBuffer.allocate(VALUE_BYTES);
    while (value.hasRemaining()) {
      value.putLong(random.nextLong());
    }
    return value.flip();
  }
}
