package dev.ebla.clicks.summary;

import static dev.ebla.model.schema.ColumnType.DATE;
import static dev.ebla.model.schema.ColumnType.DOUBLE;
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
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Member;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The table with a row per site and day. Beside its named columns, each row has two cells that SQL
 * does not show, and that only the next run needs:
 *
 * <pre>
 * basis:checkpoint   see {@link Checkpoint}
 * basis:carried      a count, and the keys of that many sessions: see {@link Plan}
 * </pre>
 */
public final class ClickSummary {
  public static final String TABLE = "click_summary";

  private static final String BASIS = "basis";
  private static final Bytes CHECKPOINT = Bytes.utf8("checkpoint");
  private static final Bytes CARRIED = Bytes.utf8("carried");
  private static final String BOUNCE_RATE = "bounce_rate";
  private static final String MEAN_SECONDS = "mean_session_seconds";
  private static final TableSchema SCHEMA = schema();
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
    List<DaySummary> days = new ArrayList<>();
    forEach(client, days::add);
    return days;
  }

  /** As {@link #read}, a row at a time. */
  public static void forEach(EblaClient client, Consumer<DaySummary> action) {
    if (client.admin().findTable(TABLE).isEmpty()) {
      throw new ClicksException("there is no table " + TABLE + "; run 'ebla clicks summarize'");
    }
    Tables.open(client, TABLE, SCHEMA);
    try (RowScanner rows = client.table(TABLE).scan(RowSet.ALL, Selection.NEWEST)) {
      rows.forEach(row -> action.accept(summary(row)));
    }
  }

  static Bytes rowKey(SiteDay key) {
    return TYPED.encodeKey(List.of(key.site(), key.day()));
  }

  static SiteDay key(Bytes rowKey) {
    List<Object> parts = TYPED.decodeKey(rowKey);
    return new SiteDay((String) parts.get(0), (LocalDate) parts.get(1));
  }

  /** The latest that any row holds. */
  static Optional<Checkpoint> checkpoint(EblaClient client) {
    return basis(client, RowSet.ALL, CHECKPOINT).stream()
        .filter(Checkpoint::isCurrent)
        .map(Checkpoint::decode)
        .max(Comparator.comparingLong(Checkpoint::turn));
  }

  static List<Bytes> carried(EblaClient client, RowSet days) {
    return basis(client, days, CARRIED).stream()
        .map(list -> new ByteReader(list.sharedArray()))
        .flatMap(in -> in.readList(in::readBytes).stream())
        .toList();
  }

  static RowMutation put(DaySummary day, Checkpoint checkpoint, List<Bytes> carried) {
    Map<String, Object> values = new HashMap<>(Map.of("site", day.site(), "day", day.day()));
    day.measures().forEach((measure, total) -> values.put(measure.column(), total));
    double sessions = day.get(Measure.SESSIONS);
    if (sessions > 0) {
      values.put(BOUNCE_RATE, day.get(Measure.BOUNCES) / sessions);
      values.put(MEAN_SECONDS, day.get(Measure.SESSION_SECONDS) / sessions);
    }
    for (Ranking ranking : Ranking.values()) {
      values.put(
          ranking.column(),
          day.get(ranking).stream()
              .map(one -> Map.of("name", one.name(), "count", one.count()))
              .toList());
    }
    RowMutation row = TYPED.upsert(values);
    RowMutation.Builder cells = RowMutation.builder(row.row());
    row.mutations().forEach(cells::add);
    ByteWriter list = new ByteWriter().writeVarint(carried.size());
    carried.forEach(list::writeBytes);
    return cells
        .set(BASIS, CHECKPOINT, checkpoint.encode())
        .set(BASIS, CARRIED, list.toBytes())
        .build();
  }

  private static TableSchema schema() {
    TableSchema.Builder schema = TableSchema.builder().key("site", STRING).key("day", DATE);
    for (Measure measure : Measure.values()) {
      schema.column(measure.column(), LONG);
    }
    schema.column(BOUNCE_RATE, DOUBLE).column(MEAN_SECONDS, DOUBLE);
    ColumnType count =
        ColumnType.struct(List.of(new Member("name", STRING), new Member("count", LONG)));
    for (Ranking ranking : Ranking.values()) {
      schema.column(ranking.column(), ColumnType.array(count));
    }
    return schema.family(BASIS, new GcRule.MaxVersions(1)).build();
  }

  private static List<Bytes> basis(EblaClient client, RowSet days, Bytes qualifier) {
    try (RowScanner rows =
        client.table(TABLE).scan(days, Selection.NEWEST.column(BASIS, qualifier))) {
      return rows.stream().flatMap(row -> row.value(BASIS, qualifier).stream()).toList();
    }
  }

  private static DaySummary summary(Row row) {
    SiteDay key = key(row.key());
    Map<String, @Nullable Object> values = TYPED.values(row);
    Map<Measure, Long> measures = new EnumMap<>(Measure.class);
    for (Measure measure : Measure.values()) {
      if (values.get(measure.column()) instanceof Long total) {
        measures.put(measure, total);
      }
    }
    Map<Ranking, List<Ranking.Count>> rankings = new EnumMap<>(Ranking.class);
    for (Ranking ranking : Ranking.values()) {
      if (values.get(ranking.column()) instanceof List<?> counts) {
        rankings.put(ranking, counts.stream().map(one -> count((Map<?, ?>) one)).toList());
      }
    }
    return new DaySummary(key.site(), key.day(), measures, rankings);
  }

  private static Ranking.Count count(Map<?, ?> struct) {
    return new Ranking.Count(
        (String) requireNonNull(struct.get("name")), (Long) requireNonNull(struct.get("count")));
  }
}
