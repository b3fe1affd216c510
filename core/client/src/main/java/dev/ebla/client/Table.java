package dev.ebla.client;

import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Failures;
import dev.ebla.client.internal.MultiGet;
import dev.ebla.client.internal.Retry;
import dev.ebla.client.internal.Scan;
import dev.ebla.model.Bytes;
import dev.ebla.model.Limits;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.Row;
import dev.ebla.model.RowCheck;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Call;
import dev.ebla.protocol.RowUnpacker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Reads and writes one table. It is thread-safe, and concurrent calls share their round trips.
 *
 * <p>A mutation is atomic, and durable once its call returns. If a server dies before it answers,
 * the mutation is sent again, which can leave a second version of cells that take the server's
 * time. Calls that overlap in time may be applied in either order.
 *
 * <p>An increment, append or conditional write is sent again only if it surely did not apply. If
 * its answer is lost, it fails with {@link EblaException.Code#OUTCOME_UNKNOWN}.
 */
public final class Table {
  private final Connection connection;
  private final TableDescriptor descriptor;
  private final Duration timeout;

  Table(Connection connection, TableDescriptor descriptor) {
    this(connection, descriptor, connection.timeout());
  }

  private Table(Connection connection, TableDescriptor descriptor, Duration timeout) {
    this.connection = connection;
    this.descriptor = descriptor;
    this.timeout = timeout;
  }

  /** This table with another timeout for each call and page of a scan, retries included. */
  public Table withTimeout(Duration newTimeout) {
    return new Table(connection, descriptor, Retry.checked(newTimeout));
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
   * Applies each mutation on its own, as a {@link BatchWriter} does.
   *
   * @throws FailedRowsException listing every mutation that failed
   */
  public void mutateAll(List<RowMutation> mutations) {
    try (BatchWriter writer = batchWriter()) {
      mutations.forEach(writer::enqueue);
    }
  }

  /** A writer for a stream of mutations. Close it to learn that all are durable. */
  public BatchWriter batchWriter() {
    return new BatchWriter(this::send);
  }

  /** Applies the mutation if the check holds for its row, atomically. Returns whether it held. */
  public boolean checkAndMutate(RowCheck check, RowMutation ifHolds) {
    return Failures.await(check(new Call.CheckAndMutate(check, ifHolds)));
  }

  /** Applies one of two mutations of the same row. Returns whether the check held. */
  public boolean checkAndMutate(RowCheck check, RowMutation ifHolds, RowMutation otherwise) {
    return Failures.await(check(new Call.CheckAndMutate(check, ifHolds, otherwise)));
  }

  public CompletableFuture<Boolean> checkAndMutateAsync(RowCheck check, RowMutation ifHolds) {
    return connection.offEventLoop(check(new Call.CheckAndMutate(check, ifHolds)));
  }

  public CompletableFuture<Boolean> checkAndMutateAsync(
      RowCheck check, RowMutation ifHolds, RowMutation otherwise) {
    return connection.offEventLoop(check(new Call.CheckAndMutate(check, ifHolds, otherwise)));
  }

  /** Adds to a counter, which starts at 0, and returns its new value. An overflow is refused. */
  public long increment(Bytes row, String family, Bytes qualifier, long amount) {
    return Failures.await(modify(row, new ReadModifyWrite.Increment(family, qualifier, amount)))
        .toLong();
  }

  public CompletableFuture<Long> incrementAsync(
      Bytes row, String family, Bytes qualifier, long amount) {
    return connection.offEventLoop(
        modify(row, new ReadModifyWrite.Increment(family, qualifier, amount))
            .thenApply(Bytes::toLong));
  }

  /** Adds to the end of a column's newest value, and returns the whole. */
  public Bytes append(Bytes row, String family, Bytes qualifier, Bytes suffix) {
    return Failures.await(modify(row, new ReadModifyWrite.Append(family, qualifier, suffix)));
  }

  public CompletableFuture<Bytes> appendAsync(
      Bytes row, String family, Bytes qualifier, Bytes suffix) {
    return connection.offEventLoop(
        modify(row, new ReadModifyWrite.Append(family, qualifier, suffix)));
  }

  /** Several increments and appends at once. Returns the cells that were written. */
  public Row readModifyWrite(ReadModifyWrite change) {
    return Failures.await(modify(change));
  }

  public CompletableFuture<Row> readModifyWriteAsync(ReadModifyWrite change) {
    return connection.offEventLoop(modify(change));
  }

  public Optional<Row> get(Bytes row, Selection selection) {
    return Failures.await(fetch(row, selection));
  }

  public CompletableFuture<Optional<Row>> getAsync(Bytes row, Selection selection) {
    return connection.offEventLoop(fetch(row, selection));
  }

  /**
   * A result for each key, in the order given. Each row is one state, but not all of one moment.
   */
  public List<Optional<Row>> getAll(List<Bytes> rows, Selection selection) {
    return Failures.await(multiGet(rows, selection));
  }

  public CompletableFuture<List<Optional<Row>>> getAllAsync(List<Bytes> rows, Selection selection) {
    return connection.offEventLoop(multiGet(rows, selection));
  }

  /** The rows in key order. Each is one consistent state, but the scan is not a snapshot. */
  public RowScanner scan(RowSet rows, Selection selection) {
    return scan(rows, selection, Long.MAX_VALUE);
  }

  /** The first {@code limit} rows of a scan. Servers read no further. */
  public RowScanner scan(RowSet rows, Selection selection, long limit) {
    return new RowScanner(newScan(rows, selection, limit));
  }

  /** The same rows as {@link #scan}, last first. The cells of a row keep their order. */
  public RowScanner scanReversed(RowSet rows, Selection selection) {
    return scanReversed(rows, selection, Long.MAX_VALUE);
  }

  /** The last {@code limit} rows, last first. */
  public RowScanner scanReversed(RowSet rows, Selection selection, long limit) {
    return new RowScanner(newScan(rows, selection, limit).reversed());
  }

  /** The number of rows, counted by the servers. */
  public long count() {
    return count(RowSet.ALL, Selection.NEWEST);
  }

  /** The number of rows that a scan would return. */
  public long count(RowSet rows, Selection selection) {
    return newScan(rows, selection, Long.MAX_VALUE).count();
  }

  private Scan newScan(RowSet rows, Selection selection, long limit) {
    return Scan.ofRows(connection, descriptor, rows, selection, limit).within(timeout);
  }

  private CompletableFuture<Optional<Row>> fetch(Bytes row, Selection selection) {
    Limits.checkRowKey(row.size());
    return connection.get(descriptor, row, selection, timeout);
  }

  private CompletableFuture<Bytes> send(RowMutation mutation) {
    return connection.call(descriptor, new Call.Mutate(mutation), timeout);
  }

  private CompletableFuture<Boolean> check(Call.CheckAndMutate call) {
    return connection
        .call(descriptor, call, timeout)
        .thenApply(body -> new ByteReader(body.sharedArray()).readBoolean());
  }

  private CompletableFuture<Row> modify(ReadModifyWrite change) {
    return connection
        .call(descriptor, new Call.Modify(change), timeout)
        .thenApply(body -> RowUnpacker.rowOf(body).orElseThrow());
  }

  private CompletableFuture<Bytes> modify(Bytes row, ReadModifyWrite.Rule rule) {
    return modify(ReadModifyWrite.of(row, rule))
        .thenApply(written -> written.cells().get(0).value());
  }

  private CompletableFuture<List<Optional<Row>>> multiGet(List<Bytes> rows, Selection selection) {
    rows.forEach(row -> Limits.checkRowKey(row.size()));
    return MultiGet.of(rows, row -> fetch(row, selection));
  }
}
