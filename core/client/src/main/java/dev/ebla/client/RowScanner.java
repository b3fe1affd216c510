package dev.ebla.client;

import dev.ebla.client.internal.Scan;
import dev.ebla.model.Row;
import java.util.Iterator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The rows of a scan, for one thread to read once. Servers keep nothing between pages, so a reader
 * may take as long as it likes.
 */
public final class RowScanner implements Iterable<Row>, AutoCloseable {
  private final Scan scan;

  RowScanner(Scan scan) {
    this.scan = scan;
  }

  @Override
  public Iterator<Row> iterator() {
    return scan;
  }

  public Stream<Row> stream() {
    return StreamSupport.stream(spliterator(), false).onClose(this::close);
  }

  @Override
  public void close() {
    scan.close();
  }
}
