package dev.ebla.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Small tables of text, with one column, and jobs on them. */
final class TextTables {
  static final Configuration CONF = new Configuration();
  static final TableSchema SCHEMA =
      TableSchema.builder().family("f", GcRule.parse("versions=3")).build();

  private TextTables() {}

  static List<Bytes> keys(String... keys) {
    return Stream.of(keys).map(Bytes::utf8).toList();
  }

  static RowSet range(String start, String end) {
    return RowSet.of(new RowRange(Bytes.utf8(start), Bytes.utf8(end)));
  }

  static RowMutation put(String row, String value) {
    return RowMutation.builder(row).set("f", "q", value).build();
  }

  static Map<String, String> rows(String value, String... keys) {
    Map<String, String> rows = new TreeMap<>();
    Stream.of(keys).forEach(key -> rows.put(key, value));
    return rows;
  }

  /** Each row's values, newest first and joined by commas. */
  static Map<String, String> contents(Table table) {
    Map<String, String> found = new TreeMap<>();
    table.scan(RowSet.ALL, Selection.ALL_VERSIONS).forEach(row -> add(found, row));
    return found;
  }

  /** The same, read as a job reads it. It releases the snapshot. */
  static Map<String, String> contents(Snapshot snapshot) throws IOException {
    Map<String, String> found = new TreeMap<>();
    read(snapshot.splits(RowSet.ALL, 4, 1 << 20), CONF, Selection.ALL_VERSIONS)
        .forEach(row -> add(found, row));
    snapshot.release();
    return found;
  }

  static List<Row> read(List<Split> splits, Configuration conf, Selection selection)
      throws IOException {
    List<Row> all = new ArrayList<>();
    for (Split split : splits) {
      try (SplitReader<Row> reader =
          SplitReader.ofRows(Split.decode(split.encode()), conf, selection)) {
        for (Row row = reader.next(); row != null; row = reader.next()) {
          all.add(row);
        }
      }
    }
    return all;
  }

  static List<List<Bytes>> readFields(List<Split> splits, Configuration conf, List<Field> fields)
      throws IOException {
    List<List<Bytes>> all = new ArrayList<>();
    for (Split split : splits) {
      try (SplitReader<Batch> reader =
          SplitReader.ofFields(Split.decode(split.encode()), conf, fields)) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          for (int i = 0; i < batch.rows(); i++) {
            List<Bytes> row = new ArrayList<>();
            for (Batch.Column column : batch.columns()) {
              int at = column.offset() + i;
              row.add(column.values().isNull(at) ? null : column.values().bytes(at));
            }
            all.add(row);
          }
        }
      }
    }
    return all;
  }

  static boolean load(
      EblaClient client, String table, Map<String, String> rows, LoadOptions options)
      throws IOException {
    try (Load load = Load.begin(client, table, options)) {
      return load.commit(stage(load, rows));
    }
  }

  /** One task's attempt. */
  static List<Slice> stage(Load load, Map<String, String> rows) throws IOException {
    try (MutationWriter writer = new MutationWriter(load.plan(), CONF, 1 << 20)) {
      for (Map.Entry<String, String> row : rows.entrySet()) {
        writer.add(put(row.getKey(), row.getValue()));
      }
      return writer.finish();
    }
  }

  static Predicate<Throwable> failsWith(EblaException.Code code) {
    return failure -> failure instanceof EblaException e && e.code() == code;
  }

  private static void add(Map<String, String> found, Row row) {
    List<String> values = row.cells().stream().map(cell -> cell.value().toUtf8()).toList();
    assertThat(found.put(row.key().toUtf8(), String.join(",", values)))
        .as("a second copy of row %s", row.key())
        .isNull();
  }
}
