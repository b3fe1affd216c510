package dev.ebla.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.schema.TypedSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SparkPushdownTest extends SparkFixture {
  private static final List<String> NAMES = List.of("s", "n", "d");
  private static final List<List<String>> VALUES =
      List.of(
          List.of("''", "'a'", "'a\\u0000'", "'a\\u0000b'", "'ab'", "'b'", "'é'"),
          List.of(
              "-9223372036854775808L", "-2L", "0L", "3L", "255L", "256L", "9223372036854775807L"),
          List.of("double('-inf')", "-1.5D", "-0.0D", "2.5D", "double('inf')", "double('nan')"));

  @BeforeAll
  static void load() {
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < NAMES.size(); i++) {
      parts.add(
          "(SELECT explode(array(%s)) %s)"
              .formatted(String.join(",", VALUES.get(i)), NAMES.get(i)));
    }
    Dataset<Row> all =
        spark.sql("SELECT *, monotonically_increasing_id() v FROM " + String.join(",", parts));
    spark.createDataFrame(all.collectAsList(), all.schema()).createOrReplaceTempView("plain");
    sql(
        "CREATE TABLE keyed (s STRING, n BIGINT, d DOUBLE, v BIGINT) TBLPROPERTIES ('key'='s,n,d')");
    TypedSchema typed = client.admin().describeTable("keyed").schema().requireTyped();
    client
        .admin()
        .split("keyed", List.of(typed.encodeKey(List.of("a", 3L)), typed.encodeKey(List.of("b"))));
    sql("INSERT INTO keyed SELECT * FROM plain");
  }

  @Test
  void pushdownNeverChangesAnAnswer() {
    Random random = new Random(1);
    for (int round = 0; round < 70; round++) {
      List<String> terms = new ArrayList<>();
      int pinned = random.nextInt(3);
      for (int part = 0; part < pinned; part++) {
        terms.add(
            "%s IN (%s, %s)".formatted(NAMES.get(part), value(random, part), value(random, part)));
      }
      terms.add(predicate(random, pinned, 2));
      String where = String.join(" AND ", terms);
      assertThat(sql("SELECT v FROM keyed WHERE " + where))
          .as(where)
          .isEqualTo(sql("SELECT v FROM plain WHERE " + where));
    }
  }

  @Test
  void readsOnlyTheRowsInTheKeyRanges() {
    assertThat(rowsRead("s = 'a' AND n = 3 AND d = 0.0D")).isEqualTo(1);
    assertThat(rowsRead("s IN ('a', 'b') AND n < 0")).isEqualTo(2 * 2 * 6);
    assertThat(rowsRead("s LIKE 'a%'")).isEqualTo(4 * 7 * 6);
    assertThat(rowsRead("s > 'b' AND s < 'c'")).isZero();
  }

  @Test
  void aSelfJoinOverDifferentRangesReadsBoth() {
    String query =
        "SELECT x.v, y.v FROM %1$s x JOIN %1$s y USING (n, d) WHERE x.s = '' AND y.s = 'é'";
    assertThat(sql(query.formatted("keyed"))).hasSize(42).isEqualTo(sql(query.formatted("plain")));
  }

  private static long rowsRead(String where) {
    Dataset<Row> query = spark.sql("SELECT v FROM keyed WHERE " + where);
    query.collectAsList();
    SparkPlan scan = query.queryExecution().executedPlan().collectLeaves().head();
    return scan.metrics().apply("numOutputRows").value();
  }

  private static String predicate(Random random, int favourite, int depth) {
    int part = random.nextInt(4) == 0 ? random.nextInt(3) : favourite;
    String name = NAMES.get(part);
    return switch (random.nextInt(depth == 0 ? 4 : 7)) {
      case 0, 1 -> name + operator(random) + value(random, part);
      case 2 -> value(random, part) + operator(random) + name;
      case 3 ->
          part == 0
              ? "startswith(s, " + value(random, 0) + ")"
              : random
                  .ints(3)
                  .mapToObj(i -> value(random, part))
                  .collect(Collectors.joining(",", name + " IN (NULL,", ")"));
      case 4 -> "NOT (" + predicate(random, favourite, depth - 1) + ")";
      default ->
          "(%s %s %s)"
              .formatted(
                  predicate(random, favourite, depth - 1),
                  random.nextBoolean() ? "AND" : "OR",
                  predicate(random, favourite, depth - 1));
    };
  }

  private static String operator(Random random) {
    return List.of(" = ", " < ", " <= ", " > ", " >= ", " <=> ", " != ").get(random.nextInt(7));
  }

  private static String value(Random random, int part) {
    return VALUES.get(part).get(random.nextInt(VALUES.get(part).size()));
  }
}
