package dev.ebla.mapreduce;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.schema.TableDescriptor;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Applies a job's mutations to a table all at once when the job succeeds, and not at all if it
 * fails. Tasks write in any order; the key is ignored. Where two tasks write one row, the mutations
 * of the task with the higher number apply last.
 *
 * <pre>{@code
 * EblaOutputFormat.configure(job).cluster("ebla://host:7420").table("ranks").apply();
 * }</pre>
 */
public final class EblaOutputFormat<K> extends OutputFormat<K, RowMutation> {
  private static final String KEY = "ebla.output";

  public static Builder configure(Job job) {
    return new Builder(job);
  }

  /** The job's output table, for a task that needs its typed fields. */
  public static TableDescriptor table(JobContext context) {
    return committer(context).plan().table();
  }

  private static LoadCommitter committer(JobContext context) {
    ByteReader in = JobSettings.read(context.getConfiguration(), KEY, EblaOutputFormat.class);
    return new LoadCommitter(LoadPlan.decode(in.readBytes().sharedArray()), in.readRows());
  }

  @Override
  public void checkOutputSpecs(JobContext context) {
    table(context);
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
    return committer(context);
  }

  @Override
  public RecordWriter<K, RowMutation> getRecordWriter(TaskAttemptContext context) {
    LoadCommitter committer = committer(context);
    MutationWriter writer =
        new MutationWriter(
            committer.plan(), context.getConfiguration(), MutationWriter.DEFAULT_MEMORY);
    return new RecordWriter<>() {
      @Override
      public void write(@Nullable K key, RowMutation mutation) throws IOException {
        writer.add(mutation);
      }

      @Override
      public void close(TaskAttemptContext attempt) throws IOException {
        try (writer) {
          committer.recordAttempt(attempt, writer.finish());
        }
      }
    };
  }

  /** Chooses where a job writes. */
  public static final class Builder {
    private final Job job;
    private @Nullable String cluster;
    private @Nullable String table;
    private LoadOptions options = LoadOptions.upsert();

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

    public Builder options(LoadOptions wanted) {
      options = wanted;
      return this;
    }

    /** Begins a load, which one run of the job commits, and makes this the job's output format. */
    public void apply() {
      try (EblaClient client = EblaClient.connect(JobSettings.required(cluster, "cluster"))) {
        LoadPlan plan = Load.begin(client, JobSettings.required(table, "table"), options).plan();
        JobSettings.write(
            job.getConfiguration(),
            KEY,
            out -> out.writeBytes(Bytes.wrap(plan.encode())).writeRows(options.overwrite()));
      }
      job.setOutputFormatClass(EblaOutputFormat.class);
    }
  }
}
