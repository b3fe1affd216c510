package dev.ebla.benchmarks.input;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A query over the view {@code t}.
 *
 * @param fields those that it reads, for stores that Spark cannot prune by itself
 */
public record Query(String name, List<String> fields, String sql) {
  /** The result as text that does not depend on the order of its rows. */
  public String answer(Dataset<Row> table) {
    table.createOrReplaceTempView("t");
    return table.sparkSession().sql(sql).collectAsList().stream()
        .map(row -> row.mkString(","))
        .sorted()
        .collect(joining(";"));
  }
}
