package dev.ebla.mapreduce;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import dev.ebla.batch.changes.ChangeReader;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.Selection;
import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** A split's rows. Keys and values are not reused, so a mapper may keep them. */
final class EblaRecordReader<V> extends RecordReader<BytesWritable, V> {
  @FunctionalInterface
  private interface Records {
    @Nullable RowChange next() throws IOException;
  }

  private record Task<V>(
      Split split,
      Configuration conf,
      Records records,
      Function<RowChange, V> values,
      ReadMeter meter) {}

  private final SnapshotInputFormat<V> format;
  private final Closer resources = Closer.create();
  private @Nullable Task<V> task;
  private @Nullable KeyProgress progress;
  private @Nullable Bytes key;
  private @Nullable V value;
  private boolean finished;

  EblaRecordReader(SnapshotInputFormat<V> format) {
    this.format = format;
  }

  @Override
  public void initialize(InputSplit given, TaskAttemptContext context) throws IOException {
    LocalFailures.noting(
        context,
        () -> {
          EblaSplit split = (EblaSplit) given;
          Configuration conf = context.getConfiguration();
          InputSettings settings = InputSettings.of(context);
          TableInput source = settings.sources().get(split.source());
          Records records = open(split, conf, settings, source.selection());
          ReadMeter meter = new ReadMeter(context);
          resources.register(meter::report);
          task =
              new Task<>(split.rows(), conf, records, format.values(source, split.table()), meter);
        });
  }

  private Records open(
      EblaSplit split, Configuration conf, InputSettings settings, Selection selection)
      throws IOException {
    Split before = split.before();
    if (before != null) {
      ChangeSplit both = new ChangeSplit(before, split.rows());
      return resources.register(new ChangeReader(both, conf, selection))::next;
    }
    SplitReader<Row> rows =
        resources.register(SplitReader.ofRows(split.rows(), conf, selection, settings.maxCells()));
    return () -> {
      Row row = rows.next();
      return row == null ? null : new RowChange(row.key(), null, row);
    };
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    Task<V> reading = requireNonNull(task, "the reader has not been initialized");
    RowChange next;
    reading.meter().start();
    try {
      next = reading.records().next();
    } finally {
      reading.meter().stop();
    }
    if (next == null) {
      finished = true;
      return false;
    }
    reading.meter().count(next, !next.key().equals(key));
    key = next.key();
    value = reading.values().apply(next);
    return true;
  }

  @Override
  public BytesWritable getCurrentKey() {
    return new BytesWritable(requireNonNull(key, "there is no current row").toArray());
  }

  @Override
  public V getCurrentValue() {
    return requireNonNull(value, "there is no current row");
  }

  @Override
  public float getProgress() throws IOException {
    if (finished || key == null) {
      return finished ? 1 : 0;
    }
    if (progress == null) {
      Task<V> reading = requireNonNull(task);
      progress = new KeyProgress(reading.split(), reading.conf());
    }
    return progress.at(key);
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
