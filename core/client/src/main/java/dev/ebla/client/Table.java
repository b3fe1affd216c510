package dev.ebla.client;

import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.internal.Scan;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Call;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Reads and writes one table. It is thread-safe, and concurrent calls share their round trips.
 *
 * <p>A mutation is atomic, and durable once its call returns. If a server dies before it answers,
 * the mutation is sent again, which can leave a second version of cells that take the server's
 * time. Calls that overlap in time may be applied in either order.
 */
public final class Table {
  /** What {@link #mutateAll} keeps in flight: enough to fill every server's group commit. */
  private static final int WINDOW_BYTES = 4 << 20;

  private static final int CALL_OVERHEAD_BYTES = 256;

  private final Connection connection;
  private final TableDescriptor descriptor;

  Table(Connection connection, TableDescriptor descriptor) {
    this.connection = connection;
    this.descriptor = descriptor;
  }

  public TableDescriptor descriptor() {
    return descriptor;
  }

  public void mutate(RowMutation mutation) {
    Failures.await(send(mutation));
  }

  public CompletableFuture<Void> mutateAsync(RowMutation mutation) {
    return connection.offEventLoop(send(mutation)).thenAccept(nothing -> {});
  }

  /**
   * Applies each mutation on its own; those of one row in the order given. Once a failure is seen
   * no more are sent, and the first failure is thrown once none is in flight.
   */
  public void mutateAll(List<RowMutation> mutations) {
    record Sent(Bytes row, long bytes, CompletableFuture<Bytes> reply) {}
    Deque<Sent> window = new ArrayDeque<>();
    Set<Bytes> rowsInFlight = new HashSet<>();
    long bytes = 0;
    try {
      for (RowMutation mutation : mutations) {
        while (bytes > WINDOW_BYTES || rowsInFlight.contains(mutation.row())) {
          Sent oldest = window.remove();
          Failures.await(oldest.reply());
          rowsInFlight.remove(oldest.row());
          bytes -= oldest.bytes();
        }
        Sent sent = new Sent(mutation.row(), mutation.size() + CALL_OVERHEAD_BYTES, send(mutation));
        window.add(sent);
        rowsInFlight.add(sent.row());
        bytes += sent.bytes();
      }
      window.forEach(sent -> Failures.await(sent.reply()));
    } catch (EblaException e) {
      window.forEach(sent -> Failures.await(sent.reply().exceptionally(failure -> Bytes.EMPTY)));
      throw e;
    }
  }

  public Optional<Row> get(Bytes row, Selection selection) {
    return Failures.await(connection.get(descriptor, row, selection));
  }

  public CompletableFuture<Optional<Row>> getAsync(Bytes row, Selection selection) {
    return connection.offEventLoop(connection.get(descriptor, row, selection));
  }

  /** The rows in key order. Each is one consistent state, but the scan is not a snapshot. */
  public RowScanner scan(RowSet rows, Selection selection) {
    return scan(rows, selection, Long.MAX_VALUE);
  }

  /** The first {@code limit} rows of a scan. Servers read no further. */
  public RowScanner scan(RowSet rows, Selection selection, long limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("a limit must not be negative, but is " + limit);
    }
    return new RowScanner(Scan.ofRows(connection, descriptor, rows, selection, limit));
  }

  /** The number of rows, counted by the servers. */
  public long count() {
    return Scan.count(connection, descriptor);
  }

  private CompletableFuture<Bytes> send(RowMutation mutation) {
    return connection.call(descriptor, new Call.Mutate(mutation));
  }
}
