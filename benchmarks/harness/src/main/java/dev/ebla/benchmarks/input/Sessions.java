package dev.ebla.benchmarks.input;

import dev.ebla.benchmarks.trial.Effort;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** A month of web sessions: a three-part key and ten columns. */
public record Sessions() implements Input {
  private static final long FIRST_MILLIS = 1_700_000_000_000L;
  private static final long MONTH_MILLIS = Duration.ofDays(30).toMillis();
  private static final int SPLIT_SAMPLE = 20_000;

  // The pools share one seeded generator, so their order is part of the data.
  private static final SplittableRandom POOLS = new SplittableRandom(1);
  private static final Zipf SITES =
      new Zipf(2_000, i -> pick("com", "org", "net") + "." + word(5, 12) + ".www");
  private static final Zipf COUNTRIES =
      new Zipf(50, i -> Character.toString('A' + i % 26) + Character.toString('A' + i / 26));
  private static final Zipf DEVICES = Zipf.of("mobile", "desktop", "tablet");
  private static final Zipf CHANNELS =
      Zipf.of("search", "direct", "social", "referral", "email", "display");
  private static final Zipf URLS = new Zipf(100_000, Sessions::url);
  private static final Zipf AGENTS = new Zipf(500, Sessions::agent);

  @Override
  public String name() {
    return "sessions";
  }

  @Override
  public int rows(Effort effort) {
    return effort.rowsOr(3_000_000);
  }

  @Override
  public StructType schema() {
    return new StructType()
        .add("site", "string")
        .add("start", "long")
        .add("id", "long")
        .add("duration", "long")
        .add("pages", "long")
        .add("bytes", "long")
        .add("visitor", "long")
        .add("revenue", "double")
        .add("country", "string")
        .add("device", "string")
        .add("channel", "string")
        .add("url", "string")
        .add("agent", "string");
  }

  @Override
  public List<String> key() {
    return List.of("site", "start", "id");
  }

  @Override
  public Row row(long n) {
    SplittableRandom random = new SplittableRandom(new SplittableRandom(n).nextLong());
    long pages = 1 + (long) (4 * random.nextExponential());
    return RowFactory.create(
        SITES.draw(random),
        FIRST_MILLIS + random.nextLong(MONTH_MILLIS),
        random.nextLong(Long.MAX_VALUE),
        (long) (180_000 * random.nextExponential()),
        pages,
        pages * random.nextLong(20_000, 500_000),
        random.nextLong(1_000_000),
        random.nextInt(20) == 0 ? random.nextInt(50_000) / 100.0 : 0.0,
        COUNTRIES.draw(random),
        DEVICES.draw(random),
        CHANNELS.draw(random),
        URLS.draw(random),
        AGENTS.draw(random));
  }

  @Override
  public List<List<Object>> splits() {
    List<Row> sample =
        LongStream.range(0, SPLIT_SAMPLE)
            .mapToObj(this::row)
            .sorted(
                Comparator.comparing((Row row) -> row.getString(0))
                    .thenComparingLong(row -> row.getLong(1)))
            .toList();
    return IntStream.range(1, TABLETS)
        .mapToObj(i -> sample.get(i * SPLIT_SAMPLE / TABLETS))
        .map(row -> List.of(row.get(0), row.get(1)))
        .toList();
  }

  @Override
  public List<Query> queries() {
    List<String> fields = List.of(schema().fieldNames());
    return List.of(
        new Query(
            "Aggregate of 10 columns",
            fields.subList(key().size(), fields.size()),
            """
            select count(*), sum(duration), sum(pages), sum(bytes), sum(visitor),
              sum(cast(revenue * 100 + 0.5 as long)), sum(octet_length(country)),
              sum(octet_length(device)), sum(octet_length(channel)), sum(octet_length(url)),
              sum(octet_length(agent))
            from t
            """),
        new Query(
            "Group by, 2 columns",
            List.of("bytes", "country"),
            "select country, count(*), sum(bytes) from t group by country"));
  }

  private static String url(int i) {
    return "https://www.%s.example/%s/%s?p=%s".formatted(word(5, 12), word(4, 10), word(6, 20), i);
  }

  private static String agent(int i) {
    String system =
        pick(
            "Windows NT 10.0; Win64; x64",
            "Macintosh; Intel Mac OS X 10_15_7",
            "Linux; Android 14; K");
    return "Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%s.0.%s.%s Safari/537.36"
        .formatted(system, 100 + i % 30, 4000 + i, POOLS.nextInt(200));
  }

  private static String pick(String... choices) {
    return choices[POOLS.nextInt(choices.length)];
  }

  private static String word(int minLength, int maxLength) {
    return Zipf.word(POOLS, minLength, maxLength);
  }
}
