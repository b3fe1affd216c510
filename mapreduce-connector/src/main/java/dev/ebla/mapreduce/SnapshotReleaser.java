package dev.ebla.mapreduce;

import java.io.IOException;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** A committer with nothing to commit, which frees the job's input snapshots when the job ends. */
class SnapshotReleaser extends OutputCommitter {
  @Override
  public void setupJob(JobContext context) throws IOException {}

  @Override
  public void setupTask(TaskAttemptContext context) {}

  @Override
  public boolean needsTaskCommit(TaskAttemptContext context) throws IOException {
    return false;
  }

  @Override
  public void commitTask(TaskAttemptContext context) throws IOException {}

  @Override
  public void abortTask(TaskAttemptContext context) {}

  @Override
  public void commitJob(JobContext context) throws IOException {
    HeldSnapshots.release(context);
  }

  @Override
  public void abortJob(JobContext context, JobStatus.State state) {
    HeldSnapshots.release(context);
  }

  /** What a finished task has written does not depend on the application master. */
  @Override
  public final boolean isRecoverySupported(JobContext context) {
    return true;
  }

  @Override
  public final boolean isCommitJobRepeatable(JobContext context) {
    return true;
  }
}
