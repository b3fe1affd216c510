package dev.ebla.benchmarks.ebla;

import dev.ebla.benchmarks.batch.BatchStore;
import dev.ebla.bulkload.FileLoad;
import dev.ebla.bulkload.Input;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Loads the same Parquet files as {@code ebla load} does by default. Spark only checks the table.
 */
record LocalLoads(EblaBatch tables) implements BatchStore {
  @Override
  public void create(String table) {
    tables.create(table);
  }

  @Override
  public void load(Dataset<Row> rows, String table) throws IOException {
    FileLoad.of(
            table, Input.of(rows.inputFiles()), tables.spark().sparkContext().hadoopConfiguration())
        .run(tables.client());
  }

  @Override
  public long storedBytes(String table) throws IOException {
    return tables.storedBytes(table);
  }

  @Override
  public Map<String, Long> bytesByColumn(String table) throws IOException {
    return tables.bytesByColumn(table);
  }

  @Override
  public List<Reader> readers(String table) {
    return List.of(new Reader("local engine", tables.readers(table).get(0).source()));
  }
}
