package dev.ebla.mapreduce;

import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.model.RowChange;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** What the input formats share. They differ only in the form that they give to a row. */
abstract class SnapshotInputFormat<V> extends InputFormat<BytesWritable, V> {
  private static final long SPLIT_BYTES = 128 << 20;

  /** Turns a split's rows into values. A job that reads no changes has each row as an insert. */
  abstract Function<RowChange, V> values(TableInput source, TableDescriptor table);

  /** Throws if the job was set up for another of the formats. */
  abstract void check(InputSettings settings);

  @Override
  public final List<InputSplit> getSplits(JobContext context) throws IOException {
    InputSettings settings = InputSettings.of(context);
    check(settings);
    Configuration conf = context.getConfiguration();
    long maxBytes = Math.max(1, conf.getLong(FileInputFormat.SPLIT_MAXSIZE, SPLIT_BYTES));
    List<InputSplit> splits = new ArrayList<>();
    try (Origin.Session session = settings.origin().open(conf)) {
      for (int i = 0; i < settings.sources().size(); i++) {
        TableInput source = settings.sources().get(i);
        Snapshot snapshot = open(session, source);
        TokenCache.obtainTokensForNamenodes(
            context.getCredentials(), new Path[] {new Path(snapshot.root())}, conf);
        if (source.readsChanges()) {
          Snapshot earlier = session.named(source.since());
          for (ChangeSplit split :
              ChangeSplit.plan(earlier, snapshot, source.rows(), 1, maxBytes)) {
            splits.add(new EblaSplit(i, split.after(), split.before()));
          }
        } else {
          for (Split split : snapshot.splits(source.rows(), 1, maxBytes)) {
            splits.add(new EblaSplit(i, split, null));
          }
        }
      }
      HeldSnapshots.add(context, session.keep());
    }
    return splits;
  }

  @Override
  public final RecordReader<BytesWritable, V> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new EblaRecordReader<>(this);
  }

  private static Snapshot open(Origin.Session session, TableInput source) throws IOException {
    String table = source.table().name();
    Snapshot snapshot =
        source.snapshot().isEmpty()
            ? session.current(table, source.rows())
            : session.named(source.snapshot());
    if (snapshot.table().id() != source.table().id()) {
      throw new IOException("table '" + table + "' was replaced after the job was set up");
    }
    TableSchema schema = snapshot.table().schema();
    source.selection().families().forEach(schema::family);
    source.fields().forEach(field -> schema.requireTyped().field(field));
    return snapshot;
  }
}
