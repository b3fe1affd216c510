package dev.ebla.storage.commitlog;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.storage.entry.RowEdit;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server's log. Appends gather while the previous sync runs, and share the next one.
 *
 * <p>Of its two writers, one is active. When that one's sync is slow or fails, the other takes over
 * and writes the same frame to a new file, which on HDFS has a new pipeline of datanodes. Only the
 * active writer's sync counts, so each file is the authority up to where the next one starts. Two
 * failures in a row end the log.
 */
public final class CommitLog implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(CommitLog.class);
  private static final int BUFFER_BYTES = 64 << 10;

  /** Told of one append's fate, on a log's thread and in the order of the appends. */
  public interface Listener {
    void synced(long sequence);

    void failed(IOException cause);
  }

  private final FileSystem fs;
  private final Path folder;
  private final long fileBytes;
  private final Consumer<IOException> onFailure;
  private final FinishedFiles finished;
  private final List<Writer> writers = List.of(new Writer(), new Writer());

  // The lock guards the fields from here to the volatile ones.
  private final Lock lock = new ReentrantLock();
  private final Condition appended = lock.newCondition();
  private final Condition standby = lock.newCondition();
  private final Patience patience = new Patience();
  private ByteWriter batch = new ByteWriter();
  private List<Listener> listeners = new ArrayList<>();
  private @Nullable Writer active = writers.get(0);
  private @Nullable Frame syncing;
  private long syncingSince;
  private boolean lastSyncFailed;
  private long filesStarted;
  private @Nullable IOException ended;

  private volatile long delivered;

  private CommitLog(FileSystem fs, Path folder, long fileBytes, Consumer<IOException> onFailure) {
    this.fs = fs;
    this.folder = folder;
    this.fileBytes = fileBytes;
    this.onFailure = onFailure;
    this.finished = new FinishedFiles(fs, folder);
  }

  /** Starts a log in a new folder, with a new file after about every {@code fileBytes}. */
  public static CommitLog create(
      FileSystem fs, Path folder, long fileBytes, Consumer<IOException> onFailure)
      throws IOException {
    if (!fs.mkdirs(folder)) {
      throw new IOException("cannot create the commit log's folder " + folder);
    }
    CommitLog log = new CommitLog(fs, folder, fileBytes, onFailure);
    for (Writer writer : log.writers) {
      writer.thread.setDaemon(true);
      writer.thread.start();
    }
    return log;
  }

  /** Does not wait for I/O. Throws if the log has ended. */
  public void append(long tableId, long clockMicros, RowEdit edit, Listener listener)
      throws IOException {
    lock.lock();
    try {
      if (ended != null) {
        throw new IOException(ended.getMessage(), ended);
      }
      edit.writeTo(batch.writeVarint(tableId).writeVarint(clockMicros));
      listeners.add(listener);
      appended.signal();
    } finally {
      lock.unlock();
    }
  }

  /** The listener of every record up to this one has returned. */
  public long delivered() {
    return delivered;
  }

  /** The last record that must be flushed for the log to shrink to this many full files, or 0. */
  public long lastRecordBeyond(int files) {
    return finished.lastRecordBeyond(files);
  }

  /** Deletes the files that hold no record after {@code sequence}. */
  public void retireThrough(long sequence) throws IOException {
    finished.retireThrough(sequence);
  }

  /** Fails the appends whose sync has not begun. */
  @Override
  public void close() {
    end(new IOException("the commit log is closed"));
    writers.forEach(w -> Uninterruptibles.joinUninterruptibly(w.thread, 5, TimeUnit.SECONDS));
  }

  private void end(IOException cause) {
    lock.lock();
    try {
      if (ended == null) {
        ended = cause;
        appended.signalAll();
        standby.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private final class Writer {
    final Thread thread = new Thread(this::run, "ebla-commit-log");

    private @Nullable LogFile file;

    private void run() {
      try {
        for (Frame frame = take(); frame != null; frame = take()) {
          write(frame);
        }
      } catch (IOException | InterruptedException | RuntimeException | Error e) {
        IOException failure =
            new IOException("cannot write the commit log " + folder + ": " + e, e);
        end(failure);
        onFailure.accept(failure);
      }
      failTheRest();
      leaveFile();
    }

    /** Waits until this writer has a frame to write; null once the log has ended. */
    private @Nullable Frame take() throws InterruptedException {
      lock.lock();
      try {
        while (ended == null) {
          if (active == this && !listeners.isEmpty()) {
            return begin(new Frame(delivered + 1, batch, listeners));
          } else if (active == this) {
            appended.await();
          } else if (syncing != null && (active == null || isSlow(syncing))) {
            active = this;
            return begin(syncing);
          } else {
            standby.awaitNanos(Patience.LEAST_NANOS / 2);
          }
        }
        return null;
      } finally {
        lock.unlock();
      }
    }

    private boolean isSlow(Frame frame) {
      return patience.runsOut(syncingSince, System.nanoTime(), frame.payload().size());
    }

    private Frame begin(Frame frame) {
      if (syncing == null) {
        batch = new ByteWriter(Math.min(frame.payload().size() + 64, BUFFER_BYTES));
        listeners = new ArrayList<>();
      }
      if (file == null) {
        file = new LogFile(fs, LogFormat.records(folder, frame.first(), ++filesStarted));
      }
      syncing = frame;
      syncingSince = System.nanoTime();
      return frame;
    }

    private void write(Frame frame) throws IOException {
      long length;
      try {
        length = requireNonNull(file).sync(frame);
      } catch (IOException e) {
        giveWay(e);
        leaveFile();
        return;
      }
      boolean counts = finishSync();
      if (counts) {
        deliver(frame);
      }
      if (!counts || length >= fileBytes) {
        leaveFile();
      }
    }

    /** False if the other writer has taken the frame over. */
    private boolean finishSync() {
      lock.lock();
      try {
        if (active == this) {
          syncing = null;
          lastSyncFailed = false;
        }
        return active == this;
      } finally {
        lock.unlock();
      }
    }

    private void deliver(Frame frame) {
      try {
        for (Listener listener : frame.listeners()) {
          listener.synced(delivered + 1);
          delivered = Math.incrementExact(delivered);
        }
      } catch (RuntimeException | Error e) {
        IOException cause = new IOException("cannot apply a synced write: " + e, e);
        frame.listeners().stream()
            .skip(delivered + 1 - frame.first())
            .forEach(l -> l.failed(cause));
        throw e;
      }
    }

    private void giveWay(IOException failure) throws IOException {
      lock.lock();
      try {
        if (active == this) {
          if (lastSyncFailed && ended == null) {
            throw failure;
          }
          LOG.warn("A sync of the commit log has failed; trying a new file", failure);
          lastSyncFailed = true;
          active = null;
          standby.signal();
        }
      } finally {
        lock.unlock();
      }
    }

    /** What counts in the file has been synced, so a failure to close it loses nothing. */
    private void leaveFile() {
      if (file != null) {
        try {
          file.close();
        } catch (IOException e) {
          LOG.warn("Cannot close {}", file.path, e);
        }
        finished.add(file);
        file = null;
      }
    }

    /** Left to the active writer, so that no failure is told before an earlier success. */
    private void failTheRest() {
      List<Listener> unsynced = new ArrayList<>();
      IOException cause;
      lock.lock();
      try {
        cause = requireNonNull(ended);
        if (active == this || active == null) {
          unsynced.addAll(syncing == null ? List.of() : syncing.listeners());
          unsynced.addAll(listeners);
          syncing = null;
          listeners = new ArrayList<>();
        }
      } finally {
        lock.unlock();
      }
      unsynced.forEach(listener -> listener.failed(cause));
    }
  }
}
