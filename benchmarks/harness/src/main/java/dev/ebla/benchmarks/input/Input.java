package dev.ebla.benchmarks.input;

import dev.ebla.benchmarks.trial.Effort;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** A generated table. Its leading fields are its key, and no value is null. */
public sealed interface Input extends Serializable permits Sessions, Wide {
  int TABLETS = 4;

  static List<Input> all() {
    return List.of(new Sessions(), new Wide());
  }

  String name();

  int rows(Effort effort);

  StructType schema();

  List<String> key();

  /** Depends on nothing but {@code n}. Rows in the order of {@code n} are not sorted by key. */
  Row row(long n);

  /** The key prefixes that cut the table into {@link #TABLETS} equal parts. */
  List<List<Object>> splits();

  /** The timed queries. None sums doubles, whose sum depends on their order. */
  List<Query> queries();

  default Query checksum() {
    List<String> fields = List.of(schema().fieldNames());
    String sql = "select count(*), bit_xor(xxhash64(" + String.join(", ", fields) + ")) from t";
    return new Query("Checksum", fields, sql);
  }

  default String title(Effort effort) {
    return String.format(Locale.ROOT, "%s, %,d rows", name(), rows(effort));
  }
}
