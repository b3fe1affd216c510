package dev.ebla.mapreduce;

import static com.google.common.base.Preconditions.checkState;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableDescriptor;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.jspecify.annotations.Nullable;

/**
 * Applies a job's mutations to a table all at once when the job succeeds, and not at all if it
 * fails. Tasks write in any order; the key is ignored. A task's mutations of one row apply in
 * order, and after those of tasks with lower numbers.
 *
 * <pre>{@code
 * EblaOutputFormat.configure(job).cluster("ebla://host:7420").table("ranks").apply();
 * }</pre>
 *
 * If the job has no reducer class, its mappers' mutations are shuffled by tablet, unless it has set
 * its number of reduce tasks to 0.
 */
public final class EblaOutputFormat<K> extends OutputFormat<K, RowMutation> {
  public static Builder configure(Job job) {
    return new Builder(job);
  }

  /** The job's output table, for a task that needs its typed fields. Keep it: it is not cached. */
  public static TableDescriptor table(JobContext context) {
    String format = context.getConfiguration().get(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR);
    return EblaServerOutputFormat.class.getName().equals(format)
        ? EblaServerOutputFormat.Settings.of(context).table()
        : LoadCommitter.of(context).plan().table();
  }

  /** This comes last before submission, so the job may be set up in any order. */
  @Override
  public void checkOutputSpecs(JobContext context) throws IOException {
    Path[] root = {new Path(LoadCommitter.of(context).plan().root())};
    TokenCache.obtainTokensForNamenodes(context.getCredentials(), root, context.getConfiguration());
    if (context instanceof Job job && TabletShuffle.suits(job)) {
      TabletShuffle.install(job);
    }
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
    return LoadCommitter.of(context);
  }

  @Override
  @SuppressWarnings("unchecked") // It takes any object.
  public RecordWriter<K, RowMutation> getRecordWriter(TaskAttemptContext context) {
    RecordWriter<K, ?> writer = new LoadWriter<>(context);
    return (RecordWriter<K, RowMutation>) writer;
  }

  /** Chooses where a job writes. */
  public static final class Builder {
    private final Job job;
    private @Nullable String cluster;
    private @Nullable String table;
    private LoadOptions options = LoadOptions.upsert();
    private List<Bytes> splits = List.of();
    private boolean partitionByTablet;
    private boolean throughServers;
    private boolean increments;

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

    /** Splits the table at these keys, if it is one tablet and empty or about to be overwritten. */
    public Builder offerSplits(List<Bytes> keys) {
      splits = List.copyOf(keys);
      return this;
    }

    /**
     * For a job whose reducers' keys are row keys: sets {@link EblaPartitioner}, and a reducer for
     * each tablet unless the job has chosen a number.
     */
    public Builder partitionByTablet() {
      partitionByTablet = true;
      return this;
    }

    /** Gives up the atomic commit, and sends each mutation to its tablet server. */
    public Builder throughServers() {
      throughServers = true;
      return this;
    }

    /**
     * Allows {@link ReadModifyWrite} values, by never running a writing task twice. If the job
     * succeeds, each has applied once; if it fails, each at most once.
     */
    public Builder withIncrements() {
      increments = true;
      return this;
    }

    /** Sets the job's output format, and begins the load that one run of the job commits. */
    public void apply() {
      String name = JobSettings.required(table, "table");
      checkState(
          throughServers || !increments,
          "withIncrements() needs throughServers(): a load cannot read");
      checkState(
          !throughServers || (options.equals(LoadOptions.upsert()) && splits.isEmpty()),
          "overwriting, load ids and offerSplits(…) need the atomic commit, not throughServers()");
      TabletStarts tablets;
      try (EblaClient client = EblaClient.connect(JobSettings.required(cluster, "cluster"))) {
        tablets =
            new TabletStarts(throughServers ? useServers(client, name) : beginLoad(client, name));
      }
      tablets.storeIn(job);
      JobSettings.equip(job);
      if (partitionByTablet) {
        job.setPartitionerClass(EblaPartitioner.class);
        tablets.offerReducers(job);
      }
      job.getConfiguration()
          .setIfUnset(MRJobConfig.OUTPUT_KEY_CLASS, BytesWritable.class.getName());
      job.getConfiguration()
          .setIfUnset(MRJobConfig.OUTPUT_VALUE_CLASS, RowMutation.class.getName());
    }

    private List<Bytes> useServers(EblaClient client, String name) {
      TableDescriptor found = client.admin().describeTable(name);
      new EblaServerOutputFormat.Settings(client.address(), found, increments).storeIn(job);
      job.setOutputFormatClass(EblaServerOutputFormat.class);
      return client.admin().tablets(name).stream().map(tablet -> tablet.range().start()).toList();
    }

    private List<Bytes> beginLoad(EblaClient client, String name) {
      job.setOutputFormatClass(EblaOutputFormat.class);
      Load load = Load.begin(client, name, options);
      try {
        load.offerSplits(splits);
      } catch (RuntimeException e) {
        try (load) {
          throw e;
        }
      }
      new LoadCommitter(load.plan(), options.overwrite()).storeIn(job);
      return load.plan().starts();
    }
  }
}
