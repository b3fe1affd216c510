package dev.ebla.benchmarks.input;

import dev.ebla.benchmarks.trial.Effort;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/**
 * A key and 40 columns, in eight sets of five: a small long, a large long, a double, a string from
 * a small pool, and a string that hardly ever repeats.
 */
public record Wide() implements Input {
  private static final int SETS = 8;

  /** Odd, so that multiplying by it scatters the row numbers and repeats none. */
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private static final SplittableRandom POOL = new SplittableRandom(2);
  private static final Zipf LABELS = new Zipf(100, i -> Zipf.word(POOL, 4, 12));

  @Override
  public String name() {
    return "wide";
  }

  @Override
  public int rows(Effort effort) {
    return effort.rowsOr(1_000_000);
  }

  @Override
  public StructType schema() {
    StructType schema = new StructType().add("id", "long");
    for (int set = 0; set < SETS; set++) {
      schema =
          schema
              .add("small" + set, "long")
              .add("large" + set, "long")
              .add("price" + set, "double")
              .add("label" + set, "string")
              .add("text" + set, "string");
    }
    return schema;
  }

  @Override
  public List<String> key() {
    return List.of("id");
  }

  @Override
  public Row row(long n) {
    SplittableRandom random = new SplittableRandom(new SplittableRandom(n).nextLong());
    List<Object> values = new ArrayList<>();
    values.add((n * SCATTER) & Long.MAX_VALUE);
    for (int set = 0; set < SETS; set++) {
      values.add((long) (20 * random.nextExponential()));
      values.add(random.nextLong(1L << 32));
      values.add(random.nextInt(10_000_000) / 100.0);
      values.add(LABELS.draw(random));
      values.add(Zipf.word(random, 8, 24));
    }
    return RowFactory.create(values.toArray());
  }

  @Override
  public List<List<Object>> splits() {
    return LongStream.range(1, TABLETS)
        .mapToObj(i -> List.<Object>of(Long.MAX_VALUE / TABLETS * i))
        .toList();
  }

  @Override
  public List<Query> queries() {
    return List.of(
        new Query(
            "Long and double",
            List.of("large1", "price6"),
            "select sum(large1), max(price6) from t"),
        new Query(
            "Group by a label",
            List.of("label2", "small5"),
            "select label2, sum(small5) from t group by label2"),
        new Query(
            "Two unique strings",
            List.of("text0", "text7"),
            "select sum(octet_length(text0)), count_if(text7 like 'a%') from t"));
  }
}
