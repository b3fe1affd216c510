package dev.ebla.client.internal;

import dev.ebla.client.TabletEvent;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.protocol.Location;
import dev.ebla.protocol.MetadataRows;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads tablets' event logs from their rows. It needs neither the master nor their servers. */
public final class EventLog {
  private static final Selection EVENTS =
      Selection.ALL_VERSIONS.family(MetadataRows.LOCATION).family(MetadataRows.EVENTS);

  private EventLog() {}

  /** By tablet in key order, and then oldest first. */
  public static List<TabletEvent> of(Connection connection, long tableId) {
    RowSet rows = RowSet.of(MetadataRows.tabletsFrom(tableId, Bytes.EMPTY));
    List<TabletEvent> events = new ArrayList<>();
    Scan.ofRows(connection, MetadataRows.parentOf(tableId), rows, EVENTS, Long.MAX_VALUE)
        .forEachRemaining(row -> events.addAll(eventsIn(row)));
    return events;
  }

  private static List<TabletEvent> eventsIn(Row row) {
    Bytes location = row.value(MetadataRows.LOCATION, Bytes.EMPTY).orElseThrow();
    RowRange tablet = Location.readFrom(new ByteReader(location.sharedArray())).range();
    return row.cells().stream()
        .filter(cell -> cell.family().equals(MetadataRows.EVENTS))
        .sorted(Comparator.comparingLong(Cell::timestamp))
        .map(cell ->
            new TabletEvent(
                tablet,
                Instant.EPOCH.plus(cell.timestamp(), ChronoUnit.MICROS),
                cell.qualifier().toUtf8(),
                cell.value().toUtf8()))
        .toList();
  }
}
