package dev.ebla.benchmarks.ebla;

import dev.ebla.benchmarks.batch.BatchStore;
import dev.ebla.benchmarks.input.Input;
import dev.ebla.client.EblaClient;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.sstable.SSTableInspector;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.types.StructField;

/** A typed table, made with the Java client and then used through Spark's catalog "ebla". */
record EblaBatch(SparkSession spark, EblaClient client, Input input, Layout layout)
    implements BatchStore {
  @Override
  public void create(String table) {
    TableSchema.Builder builder =
        TableSchema.builder().group(LocalityGroup.DEFAULT, layout.options());
    for (StructField field : input.schema().fields()) {
      ColumnType type = ColumnType.parse(field.dataType().typeName());
      if (input.key().contains(field.name())) {
        builder.key(field.name(), type);
      } else {
        builder.column(field.name(), type);
      }
    }
    TableSchema schema = builder.build();
    client
        .admin()
        .createTable(
            table, schema, input.splits().stream().map(schema.requireTyped()::encodeKey).toList());
  }

  @Override
  public void load(Dataset<Row> rows, String table) throws NoSuchTableException {
    rows.writeTo("ebla." + table).append();
  }

  @Override
  public long storedBytes(String table) throws IOException {
    try (TableFiles files = TableFiles.open(client, table)) {
      return files.bytes();
    }
  }

  @Override
  public Map<String, Long> bytesByColumn(String table) throws IOException {
    Map<String, Long> bytes = new HashMap<>();
    try (TableFiles files = TableFiles.open(client, table)) {
      for (Path path : files.paths()) {
        try (SSTableInspector file = SSTableInspector.open(files.fs(), path)) {
          for (SSTableInspector.Column column : file.columns()) {
            String name =
                column.kind().equals("KEY")
                    ? input.key().get(column.family())
                    : column.qualifier().toUtf8();
            bytes.merge(name, column.storedBytes(), Long::sum);
          }
        }
      }
    }
    return bytes;
  }

  /** Each run of a query plans anew, and takes a snapshot of its own. */
  @Override
  public List<Reader> readers(String table) {
    return List.of(new Reader(variant(), query -> spark.table("ebla." + table)));
  }

  String variant() {
    return "layout=" + layout;
  }
}
