package dev.ebla.benchmarks.batch;

import dev.ebla.benchmarks.input.Input;
import dev.ebla.benchmarks.input.LocalSpark;
import dev.ebla.benchmarks.input.Sessions;
import dev.ebla.benchmarks.input.Wide;
import dev.ebla.benchmarks.trial.Trial;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Sorted Parquet with zstd: what a store's scans and size are measured against. */
public record ParquetStore(SparkSession spark, Input input, String root) implements BatchStore {
  public static void main(String[] args) {
    Trial.runAndExit(
        args[0],
        trial -> {
          SparkSession spark = LocalSpark.start(trial.hdfs());
          Input input = trial.task() == Trial.Task.WIDE ? new Wide() : new Sessions();
          new BatchBenchmark(trial, spark, input, new ParquetStore(spark, input, trial.root()))
              .run();
        });
  }

  @Override
  public void create(String table) {
    // A table is a folder, which the load makes.
  }

  @Override
  public void load(Dataset<Row> rows, String table) {
    Tablets.sort(input, rows).write().parquet(folder(table));
  }

  @Override
  public long storedBytes(String table) throws IOException {
    return Tablets.bytesUnder(folder(table));
  }

  @Override
  public Map<String, Long> bytesByColumn(String table) throws IOException {
    Map<String, Long> bytes = new HashMap<>();
    for (String file : spark.read().schema(input.schema()).parquet(folder(table)).inputFiles()) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              HadoopInputFile.fromPath(
                  new Path(file), spark.sparkContext().hadoopConfiguration()))) {
        reader.getRowGroups().stream()
            .flatMap(group -> group.getColumns().stream())
            .forEach(chunk ->
                bytes.merge(chunk.getPath().toDotString(), chunk.getTotalSize(), Long::sum));
      }
    }
    return bytes;
  }

  @Override
  public List<Reader> readers(String table) {
    // Given the schema, Spark runs no job to infer it.
    return List.of(
        new Reader("", query -> spark.read().schema(input.schema()).parquet(folder(table))));
  }

  private String folder(String table) {
    return root + "/" + table;
  }
}
