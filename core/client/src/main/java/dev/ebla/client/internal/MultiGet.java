package dev.ebla.client.internal;

import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Gets of many rows, with a bounded number in flight. Those for one server share its frames. */
public final class MultiGet {
  private static final int IN_FLIGHT = 256;

  private final List<Bytes> keys;
  private final Function<Bytes, CompletableFuture<Optional<Row>>> get;
  private final List<Optional<Row>> rows;
  private final AtomicInteger started = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private final CompletableFuture<List<Optional<Row>>> result = new CompletableFuture<>();

  private MultiGet(List<Bytes> keys, Function<Bytes, CompletableFuture<Optional<Row>>> get) {
    this.keys = List.copyOf(keys);
    this.get = get;
    this.rows = new ArrayList<>(Collections.nCopies(this.keys.size(), Optional.empty()));
  }

  /** The first failure fails the whole, and starts no more gets. */
  public static CompletableFuture<List<Optional<Row>>> of(
      List<Bytes> keys, Function<Bytes, CompletableFuture<Optional<Row>>> get) {
    if (keys.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    MultiGet all = new MultiGet(keys, get);
    for (int i = Math.min(IN_FLIGHT, keys.size()); i > 0; i--) {
      all.startNext();
    }
    return all.result;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // both outcomes go to result
  private void startNext() {
    int index = started.getAndIncrement();
    if (index >= keys.size() || result.isDone()) {
      return;
    }
    get.apply(keys.get(index))
        .thenAccept(row -> {
          rows.set(index, row);
          if (finished.incrementAndGet() == keys.size()) {
            result.complete(Collections.unmodifiableList(rows));
          }
          startNext();
        })
        .exceptionally(failure -> {
          result.completeExceptionally(Failures.of(failure));
          return null;
        });
  }
}
