package dev.ebla.clicks.ingest;

import dev.ebla.batch.BulkLoad;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Row;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The sessions in raw_clicks, read from the servers and written through one load.
 *
 * @param replacing the load overwrites the table, so there is nothing to read
 */
record TableStore(Table table, Ledger ledger, BulkLoad load, boolean replacing)
    implements SessionStore {
  @Override
  public void forEachOverlapping(Map<String, Span> spans, Consumer<Session> action) {
    if (replacing) {
      return;
    }
    List<RowRange> ranges = new ArrayList<>();
    spans.forEach(
        (site, span) ->
            ranges.add(
                RawClicks.startingBetween(
                    site, span.first() - Ledger.LONG_SESSION_SECONDS, span.last())));
    ledger.forEachLongSession(
        (key, end) -> {
          if (overlaps(spans, key, end)) {
            ranges.add(RowRange.row(RawClicks.rowKey(key)));
          }
        });
    try (RowScanner rows = table.scan(new RowSet(ranges), Selection.NEWEST)) {
      for (Row row : rows) {
        Session session = RawClicks.session(row);
        if (overlaps(spans, session.key(), session.end())) {
          action.accept(session);
        }
      }
    }
  }

  @Override
  public List<Integer> logLengths(long opening) {
    return ledger.logLengths(opening);
  }

  @Override
  public void remember(LogShape log) {
    ledger.noteLog(log);
  }

  @Override
  public void put(Session session) throws IOException {
    ledger.noteIfLong(session.key(), session.end());
    load.add(RawClicks.put(session));
  }

  @Override
  public void delete(SessionKey key) throws IOException {
    load.add(RawClicks.delete(key));
  }

  private static boolean overlaps(Map<String, Span> spans, SessionKey key, long end) {
    Span span = spans.get(key.site());
    return span != null && span.overlaps(key.start(), end);
  }
}
