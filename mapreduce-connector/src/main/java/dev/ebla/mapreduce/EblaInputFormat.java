package dev.ebla.mapreduce;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.RequestCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads one snapshot of a table, taken when the job is submitted, straight from its files. Mappers
 * get each row's key and the row, in key order within a split.
 *
 * <pre>{@code
 * EblaInputFormat.configure(job).cluster("ebla://host:7420").table("pages").apply();
 * }</pre>
 *
 * Splits hold about 128 MB, or what {@link FileInputFormat#setMaxInputSplitSize} says.
 */
public final class EblaInputFormat extends InputFormat<BytesWritable, Row> {
  private static final String KEY = "ebla.input";
  private static final long SPLIT_BYTES = 128 << 20;

  private record Settings(String cluster, TableDescriptor table, RowSet rows, Selection selection) {
    static Settings of(JobContext context) {
      ByteReader in = JobSettings.read(context.getConfiguration(), KEY, EblaInputFormat.class);
      return new Settings(
          in.readString(),
          SchemaCodec.decode(in.readBytes().sharedArray()),
          in.readRows(),
          RequestCodec.readSelection(in));
    }
  }

  public static Builder configure(Job job) {
    return new Builder(job);
  }

  /** The job's input table, for a task that needs its typed fields. */
  public static TableDescriptor table(JobContext context) {
    return Settings.of(context).table();
  }

  @Override
  public List<InputSplit> getSplits(JobContext context) throws IOException {
    Settings settings = Settings.of(context);
    Configuration conf = context.getConfiguration();
    try (EblaClient client = EblaClient.connect(settings.cluster())) {
      Snapshot snapshot = Snapshot.open(client, settings.table().name(), settings.rows(), conf);
      if (snapshot.table().id() != settings.table().id()) {
        snapshot.release();
        throw new IOException(
            "table '" + settings.table().name() + "' was replaced after the job was set up");
      }
      long maxBytes = conf.getLong(FileInputFormat.SPLIT_MAXSIZE, SPLIT_BYTES);
      List<InputSplit> splits = new ArrayList<>();
      snapshot
          .splits(settings.rows(), 1, maxBytes)
          .forEach(split -> splits.add(new EblaSplit(split)));
      return splits;
    }
  }

  @Override
  public RecordReader<BytesWritable, Row> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new EblaRecordReader(Settings.of(context).selection());
  }

  /** Chooses what a job reads. */
  public static final class Builder {
    private final Job job;
    private @Nullable String cluster;
    private @Nullable String table;
    private RowSet rows = RowSet.ALL;
    private Selection selection = Selection.NEWEST;

    private Builder(Job job) {
      this.job = job;
    }

    public Builder cluster(String address) {
      cluster = address;
      return this;
    }

    public Builder table(String name) {
      table = name;
      return this;
    }

    /** By default, all. */
    public Builder rows(RowSet wanted) {
      rows = wanted;
      return this;
    }

    /** By default, the newest version of every column. */
    public Builder selection(Selection wanted) {
      selection = wanted;
      return this;
    }

    /** Checks the table and the selected families, and makes this the job's input format. */
    public void apply() {
      String address = JobSettings.required(cluster, "cluster");
      TableDescriptor found;
      try (EblaClient client = EblaClient.connect(address)) {
        found = client.admin().describeTable(JobSettings.required(table, "table"));
      }
      selection.families().forEach(found.schema()::family);
      Bytes encoded = Bytes.wrap(SchemaCodec.encode(found));
      JobSettings.write(
          job.getConfiguration(),
          KEY,
          out ->
              RequestCodec.writeSelection(
                  out.writeString(address).writeBytes(encoded).writeRows(rows), selection));
      job.setInputFormatClass(EblaInputFormat.class);
    }
  }
}
