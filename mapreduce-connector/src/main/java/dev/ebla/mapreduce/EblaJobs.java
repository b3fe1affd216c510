package dev.ebla.mapreduce;

import dev.ebla.client.EblaException;
import java.io.IOException;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a job as {@link Job#waitForCompletion} does, but says why it failed, and frees its snapshots
 * when it ends, whatever its output format.
 */
public final class EblaJobs {
  private static final Logger LOG = LoggerFactory.getLogger(EblaJobs.class);
  private static final String UNKNOWN = "its log has the cause";
  private static final int EVENTS_PER_CALL = 1000;
  private static final int LOCAL_POLL_MILLIS = 50;

  private EblaJobs() {}

  /** As {@link #run(Job, DoubleConsumer)}, with no report of progress. */
  public static void run(Job job) throws IOException, InterruptedException {
    run(job, done -> {});
  }

  /**
   * Submits the job and waits for its end. If the thread is interrupted, the job is killed.
   *
   * @param progress told now and then how much is done, from 0 to 1
   * @throws JobFailedException if the job fails or is killed
   */
  public static void run(Job job, DoubleConsumer progress)
      throws IOException, InterruptedException {
    try (LocalFailures local = new LocalFailures(job)) {
      submit(job);
      try {
        await(job, progress);
      } catch (InterruptedException | RuntimeException e) {
        job.killJob();
        giveUp(job);
        throw e;
      }
      if (!job.isSuccessful()) {
        giveUp(job);
        throw failure(job, local.first());
      }
      HeldSnapshots.release(job);
    }
  }

  private static void submit(Job job) throws IOException, InterruptedException {
    boolean submitted = false;
    try {
      job.submit();
      submitted = true;
    } catch (ClassNotFoundException e) {
      throw new IOException("cannot submit the job: " + e.getMessage(), e);
    } finally {
      if (!submitted) {
        giveUp(job);
      }
    }
  }

  private static void await(Job job, DoubleConsumer progress)
      throws IOException, InterruptedException {
    Configuration conf = job.getConfiguration();
    int pause =
        JobSettings.runsInThisProcess(conf) ? LOCAL_POLL_MILLIS : Job.getProgressPollInterval(conf);
    while (!job.isComplete()) {
      JobStatus status = job.getStatus();
      float maps = status.getMapProgress();
      progress.accept(
          job.getNumReduceTasks() == 0 ? maps : (maps + status.getReduceProgress()) / 2);
      Thread.sleep(pause);
    }
  }

  /** A job that never started, or whose master died, has not cleaned up after itself. */
  private static void giveUp(Job job) {
    String format = job.getConfiguration().get(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR);
    try {
      if (EblaOutputFormat.class.getName().equals(format)) {
        LoadCommitter.of(job).abort();
      }
    } catch (EblaException | IllegalStateException e) {
      LOG.warn("What job '{}' has staged stays until its lease ends", job.getJobName(), e);
    }
    HeldSnapshots.release(job);
  }

  private static JobFailedException failure(Job job, @Nullable Throwable thrown)
      throws IOException, InterruptedException {
    String name = "job '%s' (%s)".formatted(job.getJobName(), job.getJobID());
    if (job.getJobState() == JobStatus.State.KILLED) {
      return new JobFailedException(name + " was killed", null);
    }
    return new JobFailedException(
        name + " failed: " + (thrown == null ? diagnosis(job) : thrown), thrown);
  }

  /** What the last attempt to fail said, unless the job failed for another reason than a task. */
  private static String diagnosis(Job job) throws IOException, InterruptedException {
    String reported = Objects.requireNonNullElse(job.getStatus().getFailureInfo(), "").strip();
    int seen = 0;
    TaskCompletionEvent[] events;
    do {
      events = job.getTaskCompletionEvents(seen, EVENTS_PER_CALL);
      seen += events.length;
      for (TaskCompletionEvent event : events) {
        if (event.getStatus() == TaskCompletionEvent.Status.TIPFAILED) {
          TaskAttemptID attempt = event.getTaskAttemptId();
          return attempt + ": " + firstLine(String.join("\n", job.getTaskDiagnostics(attempt)));
        }
      }
    } while (events.length > 0);
    return reported.equals("NA") ? UNKNOWN : firstLine(reported);
  }

  private static String firstLine(String text) {
    return text.strip().lines().findFirst().orElse(UNKNOWN);
  }
}
