package dev.ebla.clicks.summary;

import static dev.ebla.model.schema.ColumnType.DATE;
import static dev.ebla.model.schema.ColumnType.LONG;
import static dev.ebla.model.schema.ColumnType.STRING;
import static java.util.Objects.requireNonNull;

import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Tables;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The table with a row per site and day. */
public final class ClickSummary {
  public static final String TABLE = "click_summary";

  /** In the order of {@link DaySummary}'s components. */
  static final TableSchema SCHEMA =
      TableSchema.builder()
          .key("site", STRING)
          .key("day", DATE)
          .column("sessions", LONG)
          .column("visitors", LONG)
          .column("hits", LONG)
          .column("bytes", LONG)
          .build();

  private static final TypedSchema TYPED = SCHEMA.requireTyped();

  private ClickSummary() {}

  /** Creates the table if it is absent. Refuses if there is no raw_clicks to summarize. */
  public static void prepare(EblaClient client) {
    if (client.admin().findTable(RawClicks.TABLE).isEmpty()) {
      throw new ClicksException(
          "there is no table %s to summarize; run 'ebla clicks ingest' or 'ebla clicks generate'"
              .formatted(RawClicks.TABLE));
    }
    Tables.open(client, RawClicks.TABLE, RawClicks.SCHEMA);
    Tables.open(client, TABLE, SCHEMA);
  }

  /** Every row, by site and then day. */
  public static List<DaySummary> read(EblaClient client) {
    try (RowScanner rows = client.table(TABLE).scan(RowSet.ALL, Selection.NEWEST)) {
      return rows.stream().map(ClickSummary::summary).toList();
    }
  }

  static Bytes rowKey(SiteDay key) {
    return TYPED.encodeKey(List.of(key.site(), key.day()));
  }

  static SiteDay key(Bytes rowKey) {
    List<Object> parts = TYPED.decodeKey(rowKey);
    return new SiteDay((String) parts.get(0), (LocalDate) parts.get(1));
  }

  static RowMutation put(DaySummary day) {
    return TYPED.upsert(
        Map.of(
            "site", day.site(),
            "day", day.day(),
            "sessions", day.sessions(),
            "visitors", day.visitors(),
            "hits", day.hits(),
            "bytes", day.bytes()));
  }

  private static DaySummary summary(Row row) {
    SiteDay key = key(row.key());
    var values = TYPED.values(row);
    Function<String, Long> count = column -> (Long) requireNonNull(values.get(column), column);
    return new DaySummary(
        key.site(),
        key.day(),
        count.apply("sessions"),
        count.apply("visitors"),
        count.apply("hits"),
        count.apply("bytes"));
  }
}
