package dev.ebla.mapreduce;

import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.client.EblaClient;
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
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskID;

/**
 * Each attempt lists its SSTables in a file in the staging folder. The attempt that wins renames
 * its list to the task's name, and the job commits the tasks' lists alone.
 */
final class LoadCommitter extends OutputCommitter {
  private static final String TASK = ".task";

  private final LoadPlan plan;
  private final RowSet overwrite;

  LoadCommitter(LoadPlan plan, RowSet overwrite) {
    this.plan = plan;
    this.overwrite = overwrite;
  }

  LoadPlan plan() {
    return plan;
  }

  void recordAttempt(TaskAttemptContext context, List<Slice> staged) throws IOException {
    if (plan.alreadyCommitted()) {
      return;
    }
    ByteWriter list = new ByteWriter();
    new SliceStack(staged).writeTo(list);
    try (OutputStream out = fs(context).create(attemptList(context))) {
      out.write(list.toArray());
    }
  }

  /** A second run of one configuration would write nothing, and must not report success. */
  @Override
  public void setupJob(JobContext context) {
    if (!plan.alreadyCommitted()) {
      plan.lease().renew();
    }
  }

  @Override
  public void setupTask(TaskAttemptContext context) {}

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

  /** The cluster collects files that the commit does not name. */
  @Override
  public void abortTask(TaskAttemptContext context) {}

  @Override
  public void commitJob(JobContext context) throws IOException {
    if (plan.alreadyCommitted()) {
      return;
    }
    FileSystem fs = fs(context);
    FileStatus[] lists = fs.listStatus(plan.stagingPath(), path -> path.getName().endsWith(TASK));
    Arrays.sort(lists, Comparator.reverseOrder());
    List<Slice> slices = new ArrayList<>();
    for (FileStatus list : lists) {
      try (InputStream in = fs.open(list.getPath())) {
        slices.addAll(SliceStack.readFrom(new ByteReader(in.readAllBytes())).slices());
      }
    }
    try (EblaClient client = EblaClient.connect(plan.lease().cluster());
        Load load = Load.resume(client, plan, overwrite)) {
      load.commit(slices);
    }
  }

  @Override
  public void abortJob(JobContext context, JobStatus.State state) {
    try (EblaClient client = EblaClient.connect(plan.lease().cluster())) {
      Load.resume(client, plan, overwrite).close();
    }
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
