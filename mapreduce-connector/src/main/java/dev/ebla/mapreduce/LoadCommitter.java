package dev.ebla.mapreduce;

import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.FileSystems;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskID;

/**
 * Each attempt lists its SSTables in a file in the staging folder. The attempt that wins renames
 * its list to the task's name, and the job commits the tasks' lists alone. The cluster collects the
 * files that the commit does not name.
 */
final class LoadCommitter extends SnapshotReleaser {
  private static final String KEY = "ebla.output";
  private static final String TASK = ".task";
  private static final int LIST_VERSION = 1;

  private final LoadPlan plan;
  private final RowSet overwrite;

  LoadCommitter(LoadPlan plan, RowSet overwrite) {
    this.plan = plan;
    this.overwrite = overwrite;
  }

  static LoadCommitter of(JobContext context) {
    ByteReader in = JobSettings.read(context.getConfiguration(), KEY, EblaOutputFormat.class);
    return new LoadCommitter(LoadPlan.decode(in.readBytes().sharedArray()), in.readRows());
  }

  void storeIn(Job job) {
    Bytes encoded = Bytes.wrap(plan.encode());
    JobSettings.write(
        job.getConfiguration(), KEY, out -> out.writeBytes(encoded).writeRows(overwrite));
  }

  LoadPlan plan() {
    return plan;
  }

  void recordAttempt(TaskAttemptContext context, List<Slice> staged) throws IOException {
    if (plan.alreadyCommitted()) {
      return;
    }
    ByteWriter list = new ByteWriter().writeByte(LIST_VERSION);
    new SliceStack(staged).writeTo(list);
    try (FileSystem fs = FileSystems.open(plan.root(), context.getConfiguration());
        OutputStream out = fs.create(attemptList(context))) {
      out.write(list.toArray());
    }
  }

  /**
   * A second run of one configuration would write nothing, and must not report success. A second
   * application master of the same run may find the load committed, which is as it should be.
   */
  @Override
  public void setupJob(JobContext context) throws IOException {
    int master = context.getConfiguration().getInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 0);
    if (!plan.alreadyCommitted() && master <= 1) {
      LocalFailures.noting(context, plan.lease()::renew);
    }
  }

  /** Mappers may work for longer than a lease lasts before any reducer writes. */
  @Override
  public void setupTask(TaskAttemptContext context) {
    if (!plan.alreadyCommitted()) {
      plan.lease().keep();
    }
  }

  @Override
  public boolean needsTaskCommit(TaskAttemptContext context) throws IOException {
    return !plan.alreadyCommitted() && fs(context).exists(attemptList(context));
  }

  @Override
  public void commitTask(TaskAttemptContext context) throws IOException {
    FileSystem fs = fs(context);
    Path won = taskList(context.getTaskAttemptID().getTaskID());
    fs.delete(won, false);
    if (!fs.rename(attemptList(context), won)) {
      throw new IOException("cannot rename " + attemptList(context) + " to " + won);
    }
  }

  @Override
  public void commitJob(JobContext context) throws IOException {
    if (!plan.alreadyCommitted()) {
      LocalFailures.noting(context, () -> commit(context));
    }
    super.commitJob(context);
  }

  @Override
  public void abortJob(JobContext context, JobStatus.State state) {
    try {
      abort();
    } finally {
      super.abortJob(context, state);
    }
  }

  /** A committed load is not harmed. */
  void abort() {
    try (EblaClient client = EblaClient.connect(plan.lease().cluster())) {
      Load.resume(client, plan, overwrite).close();
    }
  }

  private void commit(JobContext context) throws IOException {
    try (EblaClient client = EblaClient.connect(plan.lease().cluster())) {
      Load load = Load.resume(client, plan, overwrite);
      try {
        load.commit(winners(context));
      } catch (IOException | EblaException e) {
        // The reply was lost, or an earlier application master's commit took the staging folder.
        // Once the attempt has been ended, a commit can change nothing, and only tells the outcome.
        try {
          load.close();
          load.commit(List.of());
        } catch (EblaException notCommitted) {
          e.addSuppressed(notCommitted);
          throw e;
        }
      }
    }
  }

  /** The slices of every task, newest first. */
  private List<Slice> winners(JobContext context) throws IOException {
    FileSystem fs = fs(context);
    FileStatus[] lists = fs.listStatus(plan.stagingPath(), path -> path.getName().endsWith(TASK));
    Arrays.sort(lists, Comparator.reverseOrder());
    List<Slice> slices = new ArrayList<>();
    for (FileStatus list : lists) {
      try (InputStream in = fs.open(list.getPath())) {
        ByteReader fields = new ByteReader(in.readAllBytes());
        fields.expectVersion("a task's list of files", LIST_VERSION);
        slices.addAll(SliceStack.readFrom(fields).slices());
      }
    }
    return slices;
  }

  /** The names sort as the tasks' numbers do. */
  private Path taskList(TaskID task) {
    String name = String.format(Locale.ROOT, "%s-%010d%s", task.getTaskType(), task.getId(), TASK);
    return new Path(plan.stagingPath(), name);
  }

  private Path attemptList(TaskAttemptContext context) {
    return new Path(plan.stagingPath(), context.getTaskAttemptID() + ".attempt");
  }

  private FileSystem fs(JobContext context) throws IOException {
    return FileSystems.shared(plan.root(), context.getConfiguration());
  }
}
