package dev.ebla.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random schemas, layers and queries give what plain Spark gives on the same rows. */
class RandomPushdownTest extends SparkFixture {
  private static final List<String> OPERATORS = List.of("=", "<", "<=", ">", ">=", "<=>", "!=");

  private Random random;
  private RandomTable table;

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3})
  void pushdownNeverChangesAnAnswer(int seed) throws Exception {
    compare(seed);
  }

  @Tag("slow")
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("moreSeeds")
  void norOnManyMoreTables(int seed) throws Exception {
    compare(seed);
  }

  static IntStream moreSeeds() {
    return IntStream.range(4, 44);
  }

  private void compare(int seed) throws Exception {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    SparkSession session = spark.newSession();
    // Sums wrap, where an error would depend on the order of the rows.
    session.conf().set("spark.sql.ansi.enabled", false);
    session.conf().set("spark.sql.adaptive.enabled", false);
    table = new RandomTable(session, "random" + seed, random);
    table.create();
    int answered = 0;
    for (int round = 0; round < 30; round++) {
      boolean aggregates = round % 5 == 0;
      String query =
          (aggregates ? aggregate() : "SELECT * FROM %s WHERE ")
              .replace("WHERE ", "WHERE " + where());
      Dataset<Row> pushed = session.sql(query.formatted(table.name));
      List<String> expected = rows(session.sql(query.formatted("plain_" + table.name)));
      assertThat(oneZero(rows(pushed), aggregates))
          .as(query)
          .isEqualTo(oneZero(expected, aggregates));
      if (!aggregates && !query.contains("endswith") && scansOf(pushed).findAny().isPresent()) {
        assertThat(lastMetric("numOutputRows", pushed))
            .as("rows passed by " + query)
            .isEqualTo(expected.size());
      }
      answered += expected.isEmpty() ? 0 : 1;
    }
    assertThat(answered).isGreaterThan(8);
  }

  /** Which of two equal zeros is the least depends on the order of the rows. */
  private static List<String> oneZero(List<String> rows, boolean aggregated) {
    return aggregated
        ? rows.stream().map(row -> row.replaceAll("-0\\.0\\b", "0.0")).sorted().toList()
        : rows;
  }

  private String aggregate() {
    String groups =
        Stream.generate(() -> table.pick(table.columns).name())
            .limit(random.nextInt(3))
            .collect(Collectors.joining(","));
    List<String> results = new ArrayList<>(List.of("count(*)"));
    for (int i = 0; i < 5; i++) {
      RandomTable.Domain column = table.pick(table.columns);
      List<String> functions = new ArrayList<>(List.of("count", "min", "max"));
      if (column.isNumber() && !column.type().equals("DECIMAL(24,3)")) {
        functions.addAll(List.of("sum", column.type().equals("BIGINT") ? "sum" : "avg"));
      }
      results.add(table.pick(functions) + "(" + column.name() + ")");
    }
    String select = "SELECT " + String.join(",", results);
    return groups.isEmpty()
        ? select + " FROM %s WHERE "
        : select + "," + groups + " FROM %s WHERE  GROUP BY " + groups;
  }

  /** Often pins leading parts of the key, so that the later ones make ranges and lookups. */
  private String where() {
    List<String> terms = new ArrayList<>();
    int pinned = random.nextBoolean() ? 0 : random.nextInt(table.keyParts + 2);
    for (RandomTable.Domain part : table.columns.subList(0, pinned)) {
      terms.add(in(part, 3, false));
    }
    terms.add(predicate(table.columns.get(pinned), 2));
    return String.join(" AND ", terms);
  }

  private String predicate(RandomTable.Domain favourite, int depth) {
    RandomTable.Domain column = random.nextInt(3) == 0 ? favourite : table.pick(table.columns);
    String value = table.pick(column.literals());
    return switch (random.nextInt(depth == 0 ? 6 : 11)) {
      case 0, 1 -> column.name() + " " + table.pick(OPERATORS) + " " + value;
      case 2 -> value + " " + table.pick(OPERATORS) + " " + column.name();
      case 3 -> in(column, 2 + random.nextInt(3), random.nextInt(4) == 0);
      case 4 -> column.name() + table.pick(List.of(" IS NULL", " IS NOT NULL"));
      case 5 ->
          column.type().equals("STRING")
              ? "%s(%s, %s)"
                  .formatted(
                      table.pick(List.of("startswith", "startswith", "endswith")),
                      column.name(),
                      value)
              : column.name() + " BETWEEN " + value + " AND " + table.pick(column.literals());
      case 6, 7 -> "NOT (" + predicate(favourite, depth - 1) + ")";
      default ->
          "(%s %s %s)"
              .formatted(
                  predicate(favourite, depth - 1),
                  table.pick(List.of("AND", "OR")),
                  predicate(favourite, depth - 1));
    };
  }

  private String in(RandomTable.Domain column, int values, boolean withNull) {
    return Stream.generate(() -> table.pick(column.literals()))
        .limit(values)
        .collect(Collectors.joining(",", column.name() + (withNull ? " IN (NULL," : " IN ("), ")"));
  }
}
