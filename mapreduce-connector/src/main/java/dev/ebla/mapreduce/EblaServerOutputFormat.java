package dev.ebla.mapreduce;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.RowMutation;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Writes through the tablet servers, so that each row shows at once and stays if the job fails.
 * Values are {@link RowMutation}s or, where allowed, {@link ReadModifyWrite}s; the key is ignored.
 * {@link EblaOutputFormat.Builder#throughServers} sets it up.
 */
public final class EblaServerOutputFormat<K> extends OutputFormat<K, Object> {
  private static final String KEY = "ebla.output.servers";

  record Settings(String cluster, TableDescriptor table, boolean increments) {
    static Settings of(JobContext context) {
      ByteReader in = JobSettings.read(context.getConfiguration(), KEY, EblaOutputFormat.class);
      return new Settings(
          in.readString(), SchemaCodec.decode(in.readBytes().sharedArray()), in.readBoolean());
    }

    void storeIn(Job job) {
      Bytes encoded = Bytes.wrap(SchemaCodec.encode(table));
      JobSettings.write(
          job.getConfiguration(),
          KEY,
          out -> out.writeString(cluster).writeBytes(encoded).writeBoolean(increments));
    }
  }

  /** This comes last before submission, so nothing can switch speculation on again. */
  @Override
  public void checkOutputSpecs(JobContext context) {
    Configuration conf = context.getConfiguration();
    if (context instanceof Job job
        && conf.get(MRJobConfig.REDUCE_CLASS_ATTR) == null
        && !JobSettings.isChosen(conf, MRJobConfig.NUM_REDUCES)) {
      job.setNumReduceTasks(0);
    }
    // A losing twin's writes cannot be taken back. Beside reducers, mappers write nothing.
    boolean mapsWrite = context.getNumReduceTasks() == 0;
    conf.setBoolean(
        mapsWrite ? MRJobConfig.MAP_SPECULATIVE : MRJobConfig.REDUCE_SPECULATIVE, false);
    if (Settings.of(context).increments()) {
      conf.setInt(mapsWrite ? MRJobConfig.MAP_MAX_ATTEMPTS : MRJobConfig.REDUCE_MAX_ATTEMPTS, 1);
      conf.setInt(MRJobConfig.MR_AM_MAX_ATTEMPTS, 1);
    }
  }

  @Override
  public RecordWriter<K, Object> getRecordWriter(TaskAttemptContext context) throws IOException {
    Settings settings = Settings.of(context);
    // The limit of one attempt does not count those that were killed or preempted.
    if (settings.increments() && context.getTaskAttemptID().getId() > 0) {
      throw new IOException(
          context.getTaskAttemptID()
              + " will not run: an earlier attempt may have applied some of its increments");
    }
    EblaClient client = EblaClient.connect(settings.cluster());
    try {
      Table table = client.table(settings.table().name());
      if (table.descriptor().id() != settings.table().id()) {
        throw new IOException(
            "table '" + settings.table().name() + "' was replaced after the job was set up");
      }
      return new ServerWriter<>(client, table, settings.increments(), context);
    } catch (IOException | RuntimeException e) {
      client.close();
      throw e;
    }
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
    return new SnapshotReleaser();
  }
}
