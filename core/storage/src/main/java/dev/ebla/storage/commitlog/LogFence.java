package dev.ebla.storage.commitlog;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.Path;

/** Makes sure that a dead server, which may only be paused, adds nothing more to its log. */
public final class LogFence {
  private static final long POLL_MILLIS = 50;

  /** Asking again restarts HDFS's recovery, so it must be rarer than datanodes' heartbeats. */
  private static final long ASK_AGAIN_NANOS = TimeUnit.SECONDS.toNanos(20);

  private LogFence() {}

  /**
   * Renames the folder, so that no file is added, and waits until HDFS has closed each file: a
   * writer can still append after its lease is taken. It is safe to repeat.
   *
   * <p>A local file cannot be taken from its writer. There, what counts is that a server checks its
   * lock between a sync and the acknowledgement.
   */
  public static void fence(FileSystem fs, Path folder, Path fenced)
      throws IOException, InterruptedException {
    if (!fs.exists(fenced)) {
      if (!fs.exists(folder)) {
        return; // replay reports it
      }
      if (!fs.rename(folder, fenced)) {
        throw new IOException("cannot rename " + folder + " to " + fenced);
      }
    }
    if (fs instanceof LeaseRecoverable leases) {
      for (Path file : LogFormat.files(fs, fenced, LogFormat.RECORDS)) {
        awaitClosed(leases, file);
      }
    }
  }

  private static void awaitClosed(LeaseRecoverable leases, Path file)
      throws IOException, InterruptedException {
    while (!leases.recoverLease(file)) {
      long asked = System.nanoTime();
      while (System.nanoTime() - asked < ASK_AGAIN_NANOS) {
        Thread.sleep(POLL_MILLIS);
        if (leases.isFileClosed(file)) {
          return;
        }
      }
    }
  }
}
