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

  /**
   * The same rows for a reader with little memory: a row above 256 KB may come as several in a run,
   * with one key and all of one state. A row of many megabytes waits in a temporary file.
   */
  public RowScanner inPieces() {
    scan.inPieces();
    return this;
  }

  public Stream<Row> stream() {
    return StreamSupport.stream(spliterator(), false).onClose(this::close);
  }

  @Override
  public void close() {
    scan.close();
  }
}
