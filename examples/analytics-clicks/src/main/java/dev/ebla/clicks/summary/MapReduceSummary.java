package dev.ebla.clicks.summary;

import dev.ebla.batch.LoadOptions;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.client.EblaClient;
import dev.ebla.mapreduce.EblaInputFormat;
import dev.ebla.mapreduce.EblaOutputFormat;
import dev.ebla.model.RowSet;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;

/** Rebuilds click_summary as a MapReduce job. */
public final class MapReduceSummary {
  private MapReduceSummary() {}

  public static void run(EblaClient client, Configuration hadoop, Progress progress)
      throws IOException, InterruptedException, ClassNotFoundException {
    ClickSummary.prepare(client);
    try (Job job = Job.getInstance(hadoop, "Summarize " + RawClicks.TABLE)) {
      job.setJarByClass(MapReduceSummary.class);
      job.setMapperClass(TallySessions.class);
      job.setMapOutputKeyClass(BytesWritable.class);
      job.setMapOutputValueClass(BytesWritable.class);
      job.setReducerClass(SummarizeDay.class);
      EblaInputFormat.configure(job)
          .cluster(client.address())
          .table(RawClicks.TABLE)
          .selection(RawClicks.only(RawClicks.CLICKS))
          .apply();
      EblaOutputFormat.configure(job)
          .cluster(client.address())
          .table(ClickSummary.TABLE)
          .options(LoadOptions.upsert().overwriting(RowSet.ALL))
          .apply();

      progress.advance("Summarizing", 0);
      job.submit();
      while (!job.isComplete()) {
        progress.advance("Summarizing", job.mapProgress());
        Thread.sleep(Job.getCompletionPollInterval(hadoop));
      }
      if (!job.isSuccessful()) {
        throw new ClicksException(
            "the MapReduce job %s failed, and %s is unchanged; the log has the cause"
                .formatted(job.getJobID(), ClickSummary.TABLE));
      }
    }
  }
}
