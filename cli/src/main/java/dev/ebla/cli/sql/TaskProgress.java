package dev.ebla.cli.sql;

import dev.ebla.cli.output.Progress;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** Shows Spark's finished tasks, out of those that it has submitted so far, on a progress bar. */
public final class TaskProgress extends SparkListener implements AutoCloseable {
  private final SparkContext spark;
  private final Progress progress;

  // Only the listener bus's thread touches these.
  private long submitted;
  private long finished;

  TaskProgress(SparkContext spark, Progress progress) {
    this.spark = spark;
    this.progress = progress;
    spark.addSparkListener(this);
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    submitted += event.stageInfo().numTasks();
    progress.update(finished, submitted);
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    if (event.taskInfo().successful()) {
      progress.update(++finished, submitted);
    }
  }

  /** Waits for the events that are under way, so that the bar ends full. */
  @Override
  public void close() throws TimeoutException {
    spark.listenerBus().waitUntilEmpty();
    spark.removeSparkListener(this);
  }
}
