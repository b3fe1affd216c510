package dev.ebla.benchmarks.batch;

import dev.ebla.benchmarks.input.Query;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What the batch workloads need of a system. Its tables all have one input's schema. */
public interface BatchStore {
  /** Creates an empty table, cut at the input's split points. Not timed. */
  void create(String table) throws Exception;

  /** Loads unsorted rows, and returns once they can be read. */
  void load(Dataset<Row> rows, String table) throws Exception;

  long storedBytes(String table) throws Exception;

  /**
   * What each column takes, with its dictionaries; nothing if the store does not keep them apart.
   */
  default Map<String, Long> bytesByColumn(String table) throws Exception {
    return Map.of();
  }

  /** Prepares the ways to read a loaded table, the quickest last. Not timed. */
  List<Reader> readers(String table) throws Exception;

  /** One way to read a table. */
  record Reader(String variant, Source source) {}

  /** Called anew, under the clock, for each run of a query. */
  interface Source {
    Dataset<Row> open(Query query) throws Exception;
  }
}
