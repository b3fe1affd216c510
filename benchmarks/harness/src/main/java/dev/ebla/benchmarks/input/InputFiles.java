package dev.ebla.benchmarks.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Properties;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** An input as unsorted Parquet files, beside the answers that its queries must give. */
public final class InputFiles {
  /** Written last, so a folder that has it is complete. Spark skips names like this one. */
  public static final String ANSWERS = "_answers.properties";

  private static final int FILES = 8;

  private final SparkSession spark;
  private final Input input;
  private final Properties answers = new Properties();

  /** Opens the copy on the session's default file system. */
  public InputFiles(SparkSession spark, Input input) throws IOException {
    this.spark = spark;
    this.input = input;
    Path file = new Path(folder(input), ANSWERS);
    try (InputStream in =
        file.getFileSystem(spark.sparkContext().hadoopConfiguration()).open(file)) {
      answers.load(in);
    }
  }

  /** Generates an input. Arguments: its name, its number of rows, and a local folder. */
  public static void main(String[] args) throws IOException {
    Input input =
        Input.all().stream().filter(i -> i.name().equals(args[0])).findAny().orElseThrow();
    try (SparkSession spark = LocalSpark.start("file:///")) {
      spark
          .range(0, Long.parseLong(args[1]), 1, FILES)
          .map((MapFunction<Long, Row>) input::row, Encoders.row(input.schema()))
          .write()
          .mode("overwrite")
          .parquet(args[2]);
      Dataset<Row> rows = spark.read().parquet(args[2]);
      Properties answers = new Properties();
      answers.setProperty(input.checksum().name(), input.checksum().answer(rows));
      input.queries().forEach(query -> answers.setProperty(query.name(), query.answer(rows)));
      try (OutputStream out = Files.newOutputStream(java.nio.file.Path.of(args[2], ANSWERS))) {
        answers.store(out, null);
      }
    }
  }

  /** Where on HDFS the clients expect the input. */
  public static String folder(Input input) {
    return "/input/" + input.name();
  }

  public Dataset<Row> all() {
    return spark.read().schema(input.schema()).parquet(folder(input));
  }

  public Dataset<Row> quarter() {
    return spark
        .read()
        .schema(input.schema())
        .option("pathGlobFilter", "part-0000[01]*")
        .parquet(folder(input));
  }

  /** Runs the query, and throws unless the table answers as the input does. */
  public void check(Query query, Dataset<Row> table) {
    String expected = answers.getProperty(query.name());
    String actual = query.answer(table);
    if (!actual.equals(expected)) {
      throw new IllegalStateException(
          "wrong answer to '%s': expected %s but got %s".formatted(query.name(), expected, actual));
    }
  }
}
