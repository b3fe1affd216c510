package dev.ebla.benchmarks.batch;

import static org.apache.spark.sql.functions.col;

import dev.ebla.benchmarks.input.Input;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** What the stores that write one sorted file for each tablet have in common. */
public final class Tablets {
  private Tablets() {}

  /** One sorted partition for each tablet, with no pass over the rows to sample them. */
  public static Dataset<Row> sort(Input input, Dataset<Row> rows) {
    Column tablet =
        input.splits().stream()
            .map(split -> atOrAfter(input.key(), split, 0).cast("int"))
            .reduce(Column::plus)
            .orElseThrow();
    return rows.repartitionById(Input.TABLETS, tablet)
        .sortWithinPartitions(input.key().stream().map(functions::col).toArray(Column[]::new));
  }

  public static long bytesUnder(String uri) throws IOException {
    Path folder = new Path(uri);
    return folder.getFileSystem(new Configuration()).getContentSummary(folder).getLength();
  }

  private static Column atOrAfter(List<String> key, List<Object> split, int part) {
    Column field = col(key.get(part));
    Object value = split.get(part);
    return part == split.size() - 1
        ? field.geq(value)
        : field.gt(value).or(field.equalTo(value).and(atOrAfter(key, split, part + 1)));
  }
}
