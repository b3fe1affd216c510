package dev.ebla.clicks.summary;

import com.google.common.collect.Iterables;
import dev.ebla.clicks.Progress;
import dev.ebla.mapreduce.EblaInputFormat;
import dev.ebla.mapreduce.EblaJobs;
import dev.ebla.mapreduce.EblaOutputFormat;
import dev.ebla.mapreduce.JobJars;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.yaml.snakeyaml.Yaml;
import ua_parser.Parser;

/** The summary as a MapReduce job. */
public record MapReduceSummary(String cluster, Configuration hadoop, Progress progress)
    implements SummaryJob {
  private static final String PLAN = "clicks.summary.plan";

  @Override
  public void run(Plan plan) throws IOException {
    try (Job job = Job.getInstance(hadoop, "Summarizing")) {
      job.setJarByClass(MapReduceSummary.class);
      job.setMapperClass(TallySessions.class);
      job.setMapOutputKeyClass(BytesWritable.class);
      job.setMapOutputValueClass(BytesWritable.class);
      job.setReducerClass(SummarizeDays.class);
      job.getConfiguration()
          .set(PLAN, Base64.getEncoder().encodeToString(SerializationUtils.serialize(plan)));
      EblaInputFormat.configure(job)
          .cluster(cluster)
          .snapshot(plan.checkpoint().snapshot())
          .rows(plan.sessions())
          .selection(Tallies.COLUMNS)
          .apply();
      EblaOutputFormat.configure(job)
          .cluster(cluster)
          .table(ClickSummary.TABLE)
          .options(plan.loadOptions())
          .apply();
      JobJars.send(job, Parser.class, Yaml.class, SerializationUtils.class);
      progress.advance(job.getJobName(), 0);
      EblaJobs.run(job, done -> progress.advance(job.getJobName(), done));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the summary was interrupted");
    }
  }

  static final class TallySessions extends Mapper<Object, Row, BytesWritable, BytesWritable> {
    private final Tallies tallies = new Tallies();

    @Override
    protected void map(Object key, Row session, Context context)
        throws IOException, InterruptedException {
      tallies.add(session);
      if (tallies.isFull()) {
        emit(context);
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      emit(context);
    }

    private void emit(Context context) throws IOException, InterruptedException {
      for (Map.Entry<Bytes, byte[]> day : tallies.drain().entrySet()) {
        context.write(
            new BytesWritable(day.getKey().sharedArray()), new BytesWritable(day.getValue()));
      }
    }
  }

  static final class SummarizeDays
      extends Reducer<BytesWritable, BytesWritable, NullWritable, RowMutation> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Plan plan =
          SerializationUtils.deserialize(
              Base64.getDecoder().decode(context.getConfiguration().get(PLAN)));
      while (context.nextKey()) {
        Optional<RowMutation> row =
            plan.rowOf(
                Bytes.wrap(context.getCurrentKey().copyBytes()),
                Iterables.transform(context.getValues(), BytesWritable::copyBytes));
        if (row.isPresent()) {
          context.write(NullWritable.get(), row.get());
        }
      }
    }
  }
}
