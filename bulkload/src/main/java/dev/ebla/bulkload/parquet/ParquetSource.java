package dev.ebla.bulkload.parquet;

import static java.util.Objects.requireNonNullElse;

import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads row groups. It holds one at a time, compressed. */
final class ParquetSource implements RecordSource {
  private final ParquetPortion portion;
  private final ParquetFileReader reader;
  private final List<Field> fields;
  private final Map<Integer, ColumnSource> columns = new TreeMap<>();
  private int nextGroup;
  private long leftInGroup;
  private int batchRows;
  private long read;

  ParquetSource(ParquetPortion portion, ParquetFileReader reader, List<Field> fields) {
    this.portion = portion;
    this.reader = reader;
    this.fields = fields;
    List<Type> wanted = new ArrayList<>();
    MessageType schema = reader.getFileMetaData().getSchema();
    for (Type type : schema.getFields()) {
      int field = Records.positionOf(type.getName(), fields);
      if (field >= 0) {
        wanted.add(type);
        columns.put(field, columnOf(type, fields.get(field).type(), reader));
      }
    }
    reader.setRequestedSchema(new MessageType(schema.getName(), wanted));
    nextGroup = portion.firstGroup();
  }

  static ColumnSource columnOf(Type type, @Nullable ColumnType wanted, ParquetFileReader reader) {
    String writer = requireNonNullElse(reader.getFileMetaData().getCreatedBy(), "");
    return type.isPrimitive() && !type.isRepetition(Type.Repetition.REPEATED)
        ? new FlatColumn(type.asPrimitiveType(), wanted, writer)
        : new NestedColumn(type, writer);
  }

  @Override
  public @Nullable Records next() throws IOException {
    if (read == portion.records()) {
      return null;
    }
    while (leftInGroup == 0) {
      startGroup(nextGroup++);
    }
    int count = (int) Math.min(batchRows, leftInGroup);
    long first = portion.before() + read + 1;
    Records records = new Records(count, fields.size(), record -> first + record);
    columns.forEach((field, column) ->
        records.set(
            field,
            column.read(
                count, (row, cause) -> records.reject(row, fields.get(field).name(), cause)),
            column.type()));
    leftInGroup -= count;
    read += count;
    return records;
  }

  private void startGroup(int number) throws IOException {
    leftInGroup = reader.getRowGroups().get(number).getRowCount();
    if (leftInGroup > 0) {
      long rowBytes = reader.getRowGroups().get(number).getTotalByteSize() / leftInGroup;
      batchRows = (int) Math.min(Records.MOST, Records.MOST_BYTES / (rowBytes + 1) + 1);
      PageReadStore pages = reader.readRowGroup(number);
      columns.values().forEach(column -> column.start(pages));
    }
  }

  @Override
  public long bytesRead() {
    return (long) ((double) read / portion.records() * portion.bytes());
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
