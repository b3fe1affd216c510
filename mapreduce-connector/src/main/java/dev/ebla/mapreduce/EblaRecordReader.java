package dev.ebla.mapreduce;

import dev.ebla.batch.read.SplitReader;
import dev.ebla.model.Row;
import dev.ebla.model.Selection;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** A split's rows. Keys and rows are not reused, so a mapper may keep them. */
final class EblaRecordReader extends RecordReader<BytesWritable, Row> {
  private final Selection selection;
  private @Nullable SplitReader<Row> reader;
  private @Nullable Row row;

  EblaRecordReader(Selection selection) {
    this.selection = selection;
  }

  @Override
  public void initialize(InputSplit split, TaskAttemptContext context) throws IOException {
    reader = SplitReader.ofRows(((EblaSplit) split).split(), context.getConfiguration(), selection);
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    row = Objects.requireNonNull(reader).next();
    return row != null;
  }

  @Override
  public BytesWritable getCurrentKey() {
    return new BytesWritable(getCurrentValue().key().toArray());
  }

  @Override
  public Row getCurrentValue() {
    return Objects.requireNonNull(row, "there is no current row");
  }

  @Override
  public float getProgress() {
    return reader == null ? 0 : reader.progress();
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }
}
