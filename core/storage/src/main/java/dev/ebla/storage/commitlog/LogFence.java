package dev.ebla.storage.commitlog;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FunctionRaisingIOE;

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
   *
   * @param meanwhile run once if there is a wait. Only the log's last file can still change.
   */
  public static void fence(FileSystem fs, Path folder, Path fenced, Runnable meanwhile)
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
      awaitClosed(leases, LogFormat.files(fs, fenced, LogFormat.RECORDS), meanwhile);
    }
  }

  /** Each open file waits for a datanode's heartbeat, so all are asked for before any wait. */
  private static void awaitClosed(LeaseRecoverable leases, List<Path> files, Runnable meanwhile)
      throws IOException, InterruptedException {
    List<Path> open = without(files, leases::recoverLease);
    long asked = System.nanoTime();
    if (!open.isEmpty()) {
      meanwhile.run();
    }
    while (!open.isEmpty()) {
      Thread.sleep(POLL_MILLIS);
      open = without(open, leases::isFileClosed);
      if (System.nanoTime() - asked >= ASK_AGAIN_NANOS) {
        open = without(open, leases::recoverLease);
        asked = System.nanoTime();
      }
    }
  }

  private static List<Path> without(List<Path> files, FunctionRaisingIOE<Path, Boolean> isClosed)
      throws IOException {
    List<Path> open = new ArrayList<>();
    for (Path file : files) {
      if (!isClosed.apply(file)) {
        open.add(file);
      }
    }
    return open;
  }
}
