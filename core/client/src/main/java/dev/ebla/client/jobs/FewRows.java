package dev.ebla.client.jobs;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Connection;
import dev.ebla.client.internal.Scan;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.TableRequest;
import dev.ebla.protocol.wire.TableState;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Rows that were read from the servers with no flush, and hold each load wholly or not at all.
 *
 * @param nowMicros a time before they were read
 * @param rows in key order
 */
public record FewRows(TableDescriptor table, URI root, long nowMicros, List<Row> rows) {
  private static final int MOST_ROWS = 1000;
  private static final int MOST_CELLS_IN_ROW = 1000;
  private static final int MOST_BYTES = 1 << 20;

  /**
   * Fetches all the cells that {@code selection} could show. Empty if that is more than a task's
   * description should carry, or if a load, an alter or a restore came between the reads.
   */
  public static Optional<FewRows> fetch(
      EblaClient client, String table, RowSet rows, Selection selection) {
    Connection connection = client.connection();
    TableRequest request =
        TableRequest.newBuilder().setTableId(client.admin().describeTable(table).id()).build();
    TableState before = connection.askMaster(master -> master.getTableState(request));
    TableDescriptor descriptor = Packing.table(before.getTable());
    int versions = selection.isFiltered() ? Integer.MAX_VALUE : selection.versions();
    Selection cells =
        new Selection(selection.columns(), Filter.TimeRange.ALL, versions, Filter.all());
    Optional<List<Row>> found =
        read(connection, descriptor, rows, cells.where(new Filter.CellLimit(MOST_CELLS_IN_ROW)));
    if (found.isPresent() && descriptor.schema().typed() != null) {
      found =
          read(connection, descriptor, rows, cells); // a filter leaves out rows that are all null
    }
    return found
        .filter(unused ->
            connection
                .askMaster(master -> master.getTableState(request))
                .getStamp()
                .equals(before.getStamp()))
        .map(all ->
            new FewRows(descriptor, URI.create(before.getRoot()), before.getClockMicros(), all));
  }

  private static Optional<List<Row>> read(
      Connection connection, TableDescriptor table, RowSet rows, Selection selection) {
    List<Row> found = new ArrayList<>();
    long bytes = 0;
    try (Scan scan = Scan.ofRows(connection, table, rows, selection, MOST_ROWS + 1)) {
      while (scan.hasNext()) {
        Row row = scan.next();
        found.add(row);
        bytes +=
            row.key().size()
                + row.cells().stream()
                    .mapToLong(
                        cell -> (long) cell.qualifier().size() + cell.value().size() + Long.BYTES)
                    .sum();
        if (found.size() > MOST_ROWS
            || bytes > MOST_BYTES
            || row.cells().size() >= MOST_CELLS_IN_ROW) {
          return Optional.empty();
        }
      }
      return Optional.of(found);
    } catch (EblaException e) {
      if (e.code() != EblaException.Code.CONFLICT) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
