package dev.ebla.bulkload.hbase;

import dev.ebla.bulkload.input.CellRecords;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.input.RecordsBuilder;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one SequenceFile. */
final class HBaseSource implements RecordSource {
  private static final String KEY_CLASS = "org.apache.hadoop.hbase.io.ImmutableBytesWritable";
  private static final String VALUE_CLASS = "org.apache.hadoop.hbase.client.Result";

  /** A file may end with a mark that no record follows. */
  private static final int SYNC_BYTES = 20;

  /** A SequenceFile names its classes, which these stand in for. */
  private static final class StandIns extends Configuration {
    StandIns(Configuration conf) {
      super(conf);
    }

    @Override
    public Class<?> getClassByName(String name) throws ClassNotFoundException {
      return switch (name) {
        case KEY_CLASS -> BytesWritable.class;
        case VALUE_CLASS -> ExportedRow.class;
        default -> super.getClassByName(name);
      };
    }
  }

  private final InputFile file;
  private final SequenceFile.Reader reader;
  private final BytesWritable key = new BytesWritable();
  private final ExportedRow row = new ExportedRow();
  private final RecordsBuilder builder =
      new RecordsBuilder(
          CellRecords.FIELDS.stream().<@Nullable ColumnType>map(Field::type).toList(), 0);
  private boolean ended;

  HBaseSource(InputFile file, Configuration conf) throws IOException {
    this.file = file;
    reader = new SequenceFile.Reader(new StandIns(conf), SequenceFile.Reader.file(file.path()));
    String values = reader.getValueClassName();
    if (!reader.getKeyClassName().equals(KEY_CLASS) || !values.equals(VALUE_CLASS)) {
      reader.close();
      throw file.failure("it is a SequenceFile of " + values + ", not an export of HBase");
    }
  }

  @Override
  public @Nullable Records next() throws IOException {
    builder.clear();
    while (!ended && !builder.isFull()) {
      if (row.nextCell()) {
        row.addCell(builder);
        continue;
      }
      long position = reader.getPosition();
      ended = !reader.next(key, row);
      // The library takes a block that is cut short for the end of the file.
      if (ended
          && position < file.length()
          && (reader.isBlockCompressed() || file.length() - position != SYNC_BYTES)) {
        throw file.failure("it is cut short after byte " + position);
      }
    }
    return builder.take();
  }

  @Override
  public long bytesRead() {
    try {
      return reader.getPosition();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
