package dev.ebla.spark;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/** A table with a random schema and history, and the same rows as a plain Spark view. */
final class RandomTable {
  /** A column, and the values that it can hold, in SQL and in Java. */
  record Domain(String name, String type, List<String> literals, List<Object> values) {
    boolean isNumber() {
      return values.get(0) instanceof Number;
    }
  }

  private static final List<String> TYPES =
      List.of(
          "BOOLEAN|false|true",
          "TINYINT|-128|-1|0|1|2|127",
          "SMALLINT|-32768|-256|-1|0|255|256|32767",
          "INT|-2147483648|-2|0|1|255|65536|2147483647",
          "BIGINT|'-9223372036854775808'|-2|0|3|4|255|256|9223372036854775807",
          "FLOAT|'-inf'|-1.5|0|'-0.0'|2.5|'inf'|'nan'",
          "DOUBLE|'-inf'|-1.5|-0.25|0|'-0.0'|2.5|'inf'|'nan'",
          "DECIMAL(4,2)|-99.99|-0.01|0|0.5|60|99.99",
          "DECIMAL(18,0)|-999999999999999999|-1|0|7|999999999999999999",
          "DECIMAL(24,3)|-123456789012345678901.5|-0.001|0|2|123456789012345678901.5",
          "DATE|'0001-01-01'|'1969-12-31'|'1970-01-01'|'2027-01-04'",
          "TIMESTAMP|'1969-12-31 23:59:59.999999'|'1970-01-01'|'2027-01-04 10:00:00.000001'",
          "STRING|''|'a'|'a\\u0000'|'a\\u0000b'|'ab'|'b'|'é'|'\uD83D\uDE00'|'\uFFFD'",
          "STRING|''|'https://'|'https://a'|'https://a/b'|'https://b'|'https:/'|'z'",
          "BINARY|X''|X'00'|X'0000'|X'7F'|X'80'|X'FF'|X'FFFFFFFFFFFFFFFF'|X'FFFFFFFFFFFFFFFF01'");

  final String name;
  final List<Domain> columns = new ArrayList<>();
  final int keyParts;

  private final Random random;
  private final SparkSession spark;
  private final Map<List<Object>, Object[]> model = new LinkedHashMap<>();

  RandomTable(SparkSession spark, String name, Random random) {
    this.spark = spark;
    this.name = name;
    this.random = random;
    keyParts = 1 + random.nextInt(3);
    for (int i = 0; i < keyParts + 4; i++) {
      columns.add(domain("c" + i, List.of(TYPES.get(random.nextInt(TYPES.size())).split("\\|"))));
    }
    columns.add(
        keyParts,
        domain(
            "id",
            Stream.concat(Stream.of("INT"), IntStream.range(0, 9).mapToObj(i -> "" + i)).toList()));
  }

  /** Lays loads, flushes, deletes and splits on top of each other, and leaves a memtable. */
  void create() throws Exception {
    spark.sql(
        "CREATE TABLE %s (%s) TBLPROPERTIES ('key'='%s', 'block-size'='%d', 'layout'='%s' %s %s)"
            .formatted(
                name,
                columns.stream()
                    .map(c -> c.name() + " " + c.type())
                    .collect(Collectors.joining(",")),
                key().stream().map(Domain::name).collect(Collectors.joining(",")),
                64 << random.nextInt(4),
                random.nextBoolean() ? "rows" : "columns",
                pick(List.of("", "", ", 'salt'='3'", ", 'salt'='2', 'salt.columns'='c0'")),
                pick(
                    List.of(
                        "",
                        ", 'rule'='versions=3'",
                        ", 'family.f.columns'='c%d', 'family.f.group'='g', 'group.g.block-size'='100'"
                            .formatted(keyParts)))));
    load(500);
    for (int layer = random.nextInt(4); layer > 0; layer--) {
      switch (random.nextInt(4)) {
        case 0 -> load(40);
        case 1 -> SparkFixture.client.admin().split(name, List.of(rowKey(randomRow())));
        default -> {
          mutate(1 + random.nextInt(30));
          SparkFixture.client.admin().flush(name);
        }
      }
    }
    mutate(random.nextInt(4));
    spark
        .createDataFrame(
            model.values().stream().map(RowFactory::create).toList(), spark.table(name).schema())
        .createOrReplaceTempView("plain_" + name);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<Domain> key() {
    return columns.subList(0, keyParts + 1);
  }

  private Domain domain(String column, List<String> definition) {
    String type = definition.get(0);
    List<String> literals =
        definition.stream().skip(1).map(v -> "CAST(" + v + " AS " + type + ")").toList();
    Row values = spark.sql("VALUES (" + String.join(",", literals) + ")").first();
    return new Domain(
        column, type, literals, IntStream.range(0, values.size()).mapToObj(values::get).toList());
  }

  /** The last two columns follow the first, so that blocks have bounds worth skipping by. */
  private Object[] randomRow() {
    Object[] row = new Object[columns.size()];
    int lead = random.nextInt(columns.get(0).values().size());
    for (int i = 0; i < row.length; i++) {
      List<Object> values = columns.get(i).values();
      boolean follows = i == 0 || (i >= row.length - 2 && random.nextInt(30) > 0);
      row[i] = follows ? values.get(lead % values.size()) : pick(values);
      if (i > keyParts && random.nextInt(6) == 0) {
        row[i] = null;
      } else if (i <= keyParts && row[i].toString().equals("-0.0")) {
        row[i] = values.get(values.indexOf(row[i]) - 1);
      }
    }
    return row;
  }

  private List<Object> keyOf(Object[] row) {
    return Arrays.stream(row, 0, keyParts + 1).map(RandomTable::forClient).toList();
  }

  private Bytes rowKey(Object[] row) {
    return SparkFixture.client
        .admin()
        .describeTable(name)
        .schema()
        .requireTyped()
        .encodeKey(keyOf(row));
  }

  private void load(int rows) throws Exception {
    Map<List<Object>, Object[]> loaded = new LinkedHashMap<>();
    Stream.generate(this::randomRow).limit(rows).forEach(row -> loaded.put(keyOf(row), row));
    spark
        .createDataFrame(
            loaded.values().stream().map(RowFactory::create).toList(), spark.table(name).schema())
        .writeTo(name)
        .append();
    model.putAll(loaded);
  }

  private void mutate(int rows) {
    for (int i = 0; i < rows; i++) {
      Object[] row = randomRow();
      if (random.nextInt(4) == 0) {
        SparkFixture.client
            .table(name)
            .mutate(RowMutation.builder(rowKey(row)).deleteRow().build());
        model.remove(keyOf(row));
        continue;
      }
      Object[] stored = model.computeIfAbsent(keyOf(row), key -> new Object[row.length]);
      Map<String, Object> written = new HashMap<>();
      for (int column = 0; column < row.length; column++) {
        if (column <= keyParts || random.nextBoolean()) {
          stored[column] = row[column];
          written.put(columns.get(column).name(), forClient(row[column]));
        }
      }
      SparkFixture.put(name, written);
    }
  }

  private static Object forClient(Object value) {
    return value instanceof byte[] bytes ? Bytes.wrap(bytes) : value;
  }
}
