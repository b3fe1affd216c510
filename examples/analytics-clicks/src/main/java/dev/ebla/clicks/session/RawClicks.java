package dev.ebla.clicks.session;

import static dev.ebla.model.schema.ColumnType.BINARY;
import static dev.ebla.model.schema.ColumnType.LONG;
import static dev.ebla.model.schema.ColumnType.STRING;
import static dev.ebla.model.schema.ColumnType.TIMESTAMP;

import dev.ebla.clicks.ClicksException;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The table with a row per session. A site's sessions are adjacent, and in time order. */
public final class RawClicks {
  public static final String TABLE = "raw_clicks";

  public static final String SITE = "site";
  public static final String START = "start_time";
  public static final String VISITOR = "visitor";
  public static final String END = "end_time";
  public static final String USER_AGENT = "user_agent";
  public static final String CLICKS = "clicks";
  private static final String ADDRESS = "address";
  private static final String HITS = "hits";
  private static final String BYTES = "bytes";

  public static final TableSchema SCHEMA =
      TableSchema.builder()
          .key(SITE, STRING)
          .key(START, TIMESTAMP)
          .key(VISITOR, LONG)
          .column(END, TIMESTAMP)
          .column(ADDRESS, STRING)
          .column(USER_AGENT, STRING)
          .column(HITS, LONG)
          .column(BYTES, LONG)
          .column(CLICKS, BINARY)
          .build();

  private static final TypedSchema TYPED = SCHEMA.requireTyped();

  private RawClicks() {}

  public static RowMutation put(Session session) {
    return TYPED.upsert(
        Map.of(
            SITE, session.key().site(),
            START, Instant.ofEpochSecond(session.key().start()),
            VISITOR, session.key().visitor(),
            END, Instant.ofEpochSecond(session.end()),
            ADDRESS, session.visitor().address(),
            USER_AGENT, session.visitor().userAgent(),
            HITS, session.hits(),
            BYTES, session.bytes(),
            CLICKS, session.clicks()));
  }

  public static RowMutation delete(SessionKey key) {
    return RowMutation.builder(rowKey(key)).deleteRow().build();
  }

  public static Bytes rowKey(SessionKey key) {
    return TYPED.encodeKey(List.of(key.site(), Instant.ofEpochSecond(key.start()), key.visitor()));
  }

  /** The site's sessions that start from {@code first} to {@code last}, both included. */
  public static RowRange startingBetween(String site, long first, long last) {
    return new RowRange(
        TYPED.encodeKey(List.of(site, Instant.ofEpochSecond(first))),
        TYPED.encodeKey(List.of(site, Instant.ofEpochSecond(last + 1))));
  }

  public static Selection only(String... columns) {
    return TypedSchema.selectionOf(Stream.of(columns).map(TYPED::field).toList());
  }

  public static SessionKey key(Bytes rowKey) {
    List<Object> parts = TYPED.decodeKey(rowKey);
    return new SessionKey(
        (String) parts.get(0), ((Instant) parts.get(1)).getEpochSecond(), (Long) parts.get(2));
  }

  public static long end(Row row) {
    return ((Instant) value(row, END, TIMESTAMP)).getEpochSecond();
  }

  public static String userAgent(Row row) {
    return (String) value(row, USER_AGENT, STRING);
  }

  public static Bytes clicks(Row row) {
    return (Bytes) value(row, CLICKS, BINARY);
  }

  public static Session session(Row row) {
    return new Session(
        key(row.key()),
        new Visitor((String) value(row, ADDRESS, STRING), userAgent(row)),
        end(row),
        (Long) value(row, HITS, LONG),
        (Long) value(row, BYTES, LONG),
        clicks(row));
  }

  /** The error for a row that something other than this pipeline wrote. */
  private static ClicksException missing(SessionKey key, String column) {
    return new ClicksException(
        "%s has no %s for visitor %d on %s at %s; delete that row"
            .formatted(
                TABLE, column, key.visitor(), key.site(), Instant.ofEpochSecond(key.start())));
  }

  private static Object value(Row row, String column, ColumnType type) {
    return row.value(TableSchema.DEFAULT_FAMILY, Bytes.utf8(column))
        .map(type::decode)
        .orElseThrow(() -> missing(key(row.key()), column));
  }
}
