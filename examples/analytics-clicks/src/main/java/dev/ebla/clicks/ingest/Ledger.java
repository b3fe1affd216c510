package dev.ebla.clicks.ingest;

import dev.ebla.clicks.Tables;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.util.HexFormat;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * What loaders note about raw_clicks, in a table beside it.
 *
 * <pre>
 * table/ID     last     the last load into raw_clicks: format version, turn, origin, sessions
 * log/OPENING  LENGTH   a log of that many hits has opened with that hit
 * long/KEY     end      that session is long, and ends no later than this cell's timestamp
 * </pre>
 *
 * No commit spans two tables, so each note is safe on its own. Logs and long sessions are noted
 * before the commit, and count only for hits that are found stored. The last load is noted after
 * it, and whoever acts on a stale one loses its own commit. A cell's timestamp is its number, so
 * none moves backwards.
 */
final class Ledger {
  static final String TABLE = "click_loads";

  /** A session that lasts longer is in the ledger. Any other is found by its start. */
  static final long LONG_SESSION_SECONDS = 6 * 60 * 60;

  private static final int VERSION = 1;
  private static final String FAMILY = "note";
  private static final Bytes LAST = Bytes.utf8("last");
  private static final Bytes END = Bytes.utf8("end");
  private static final Bytes LONG = Bytes.utf8("long/");
  private static final TableSchema SCHEMA =
      TableSchema.builder().family(FAMILY, new GcRule.MaxVersions(1)).build();

  /**
   * A committed load.
   *
   * @param turn counts the loads
   * @param sessions how many the table then had, unless the origin is {@link Origin#USER}
   */
  record Entry(long turn, Origin origin, long sessions) {}

  private final Table table;
  private final Table rawClicks;
  private final Bytes tableRow;

  Ledger(EblaClient client, Table rawClicks) {
    this.table = Tables.open(client, TABLE, SCHEMA);
    this.rawClicks = rawClicks;
    this.tableRow = Bytes.utf8("table/" + rawClicks.descriptor().id());
  }

  /** Loaders that have seen the same last load get the same id, so only one of them commits. */
  String loadIdAfter(Entry last) {
    return "clicks-" + table.descriptor().id() + "-" + (last.turn() + 1);
  }

  Entry lastLoad() {
    return table
        .get(tableRow, Selection.NEWEST)
        .flatMap(row -> row.value(FAMILY, LAST))
        .map(Ledger::readLoad)
        .orElseGet(this::adoptTable);
  }

  void noteLoad(Entry load) {
    ByteWriter out = new ByteWriter().writeByte(VERSION).writeVarint(load.turn());
    out.writeString(load.origin().name()).writeVarint(load.sessions());
    // A turn's losers note it as the user's, in case the winner died. The winner knows better.
    note(tableRow, LAST, 2 * load.turn() + (load.origin() == Origin.USER ? 0 : 1), out.toBytes());
  }

  List<Integer> logLengths(long opening) {
    List<Cell> cells =
        table.get(logRow(opening), Selection.NEWEST).map(Row::cells).orElse(List.of());
    return cells.stream().map(cell -> Integer.valueOf(cell.qualifier().toUtf8())).toList();
  }

  void noteLog(LogShape log) {
    note(logRow(log.opening()), Bytes.utf8(Integer.toString(log.hits())), 0, Bytes.EMPTY);
  }

  /** Passes on every long session that raw_clicks has or has had, with a bound on its end. */
  void forEachLongSession(ObjLongConsumer<SessionKey> action) {
    try (RowScanner rows = table.scan(RowSet.of(RowRange.prefix(LONG)), Selection.NEWEST)) {
      for (Row row : rows) {
        Bytes key = row.key();
        action.accept(
            RawClicks.key(Bytes.copyOf(key.sharedArray(), LONG.size(), key.size() - LONG.size())),
            row.cells().get(0).timestamp());
      }
    }
  }

  static boolean isLong(SessionKey session, long end) {
    return end - session.start() > LONG_SESSION_SECONDS;
  }

  void noteIfLong(SessionKey session, long end) {
    if (isLong(session, end)) {
      note(LONG.concat(RawClicks.rowKey(session)), END, end, Bytes.EMPTY);
    }
  }

  /** Starts the notes on a table that is new, or that has outlived its ledger. */
  private Entry adoptTable() {
    try (RowScanner rows = rawClicks.scan(RowSet.ALL, RawClicks.only(RawClicks.END))) {
      rows.forEach(row -> noteIfLong(RawClicks.key(row.key()), RawClicks.end(row)));
    }
    return new Entry(0, Origin.USER, 0);
  }

  private void note(Bytes row, Bytes qualifier, long timestamp, Bytes value) {
    table.mutate(RowMutation.builder(row).set(FAMILY, qualifier, timestamp, value).build());
  }

  private static Entry readLoad(Bytes value) {
    ByteReader in = new ByteReader(value.sharedArray());
    in.expectVersion(TABLE, VERSION);
    return new Entry(in.readVarint(), Origin.valueOf(in.readString()), in.readVarint());
  }

  private static Bytes logRow(long opening) {
    return Bytes.utf8("log/" + HexFormat.of().toHexDigits(opening));
  }
}
