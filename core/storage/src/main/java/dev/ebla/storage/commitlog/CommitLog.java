package dev.ebla.storage.commitlog;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.storage.entry.RowEdit;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * One server's log. Appends gather while the previous sync runs, and share the next one. The first
 * failure ends the log, since what reached the disk is then unknown.
 */
public final class CommitLog implements Closeable {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Told of one append's fate, on the log's thread and in the order of the appends. */
  public interface Listener {
    void synced(long sequence);

    void failed(IOException cause);
  }

  private final FileSystem fs;
  private final Path folder;
  private final long fileBytes;
  private final Consumer<IOException> onFailure;
  private final Thread writer = new Thread(this::run, "ebla-commit-log");

  /** The files that are complete, by the sequence number of their last record. */
  private final NavigableMap<Long, Path> closedFiles = new ConcurrentSkipListMap<>();

  private final Object retiring = new Object();

  private ByteWriter batch = new ByteWriter(); // guarded by this
  private List<Listener> listeners = new ArrayList<>(); // guarded by this
  private @Nullable IOException ended; // guarded by this
  private volatile int waitingBytes;
  private volatile long delivered;

  private @Nullable FSDataOutputStream file; // the writer's
  private long fileStart; // the writer's

  private CommitLog(FileSystem fs, Path folder, long fileBytes, Consumer<IOException> onFailure) {
    this.fs = fs;
    this.folder = folder;
    this.fileBytes = fileBytes;
    this.onFailure = onFailure;
  }

  /** Starts a log in a new folder, with a new file after about every {@code fileBytes}. */
  public static CommitLog create(
      FileSystem fs, Path folder, long fileBytes, Consumer<IOException> onFailure)
      throws IOException {
    if (!fs.mkdirs(folder)) {
      throw new IOException("cannot create the commit log's folder " + folder);
    }
    CommitLog log = new CommitLog(fs, folder, fileBytes, onFailure);
    log.writer.setDaemon(true);
    log.writer.start();
    return log;
  }

  /** Does not wait for I/O. Throws if the log has ended. */
  public synchronized void append(long tableId, long clockMicros, RowEdit edit, Listener listener)
      throws IOException {
    if (ended != null) {
      throw new IOException(ended.getMessage(), ended);
    }
    edit.writeTo(batch.writeVarint(tableId).writeVarint(clockMicros));
    listeners.add(listener);
    waitingBytes = batch.size();
    notifyAll();
  }

  /** The bytes that wait for the next sync. */
  public int waitingBytes() {
    return waitingBytes;
  }

  /** The listener of every record up to this one has returned. */
  public long delivered() {
    return delivered;
  }

  /** The last record that must be flushed for the log to shrink to this many full files, or 0. */
  public long lastRecordBeyond(int files) {
    return closedFiles.descendingKeySet().stream().skip(files).findFirst().orElse(0L);
  }

  /** Deletes the files that hold no record after {@code sequence}, oldest first. */
  public void retireThrough(long sequence) throws IOException {
    synchronized (retiring) {
      Long last = closedFiles.floorKey(sequence);
      if (last != null) {
        deleteThrough(last);
      }
    }
  }

  private void deleteThrough(long last) throws IOException {
    List<Path> oldMarks = LogFormat.files(fs, folder, LogFormat.RETIRED);
    Path mark = LogFormat.file(folder, last, LogFormat.RETIRED);
    fs.createFile(mark).overwrite(true).build().close();
    for (Path old : oldMarks) {
      if (!old.getName().equals(mark.getName())) {
        fs.delete(old, false);
      }
    }
    for (Map.Entry<Long, Path> old : closedFiles.headMap(last, true).entrySet()) {
      if (!fs.delete(old.getValue(), false) && fs.exists(old.getValue())) {
        throw new IOException("cannot delete " + old.getValue());
      }
      closedFiles.remove(old.getKey());
    }
  }

  /** Fails the appends whose sync has not begun. */
  @Override
  public void close() {
    end(new IOException("the commit log is closed"));
    Uninterruptibles.joinUninterruptibly(writer, 10, TimeUnit.SECONDS);
  }

  private synchronized IOException end(IOException cause) {
    if (ended == null) {
      ended = cause;
      notifyAll();
    }
    return ended;
  }

  private void run() {
    Deque<Listener> syncing = new ArrayDeque<>();
    try {
      for (ByteWriter payload = take(syncing); payload != null; payload = take(syncing)) {
        FSDataOutputStream out = openFile();
        LogFormat.writeFrame(out, delivered + 1, payload);
        out.hsync();
        while (!syncing.isEmpty()) {
          long sequence = delivered + 1;
          syncing.element().synced(sequence);
          syncing.remove();
          delivered = sequence;
        }
        if (out.getPos() >= fileBytes) {
          closeFile();
        }
      }
      closeFile();
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      IOException failure = new IOException("cannot write the commit log " + folder + ": " + e, e);
      end(failure);
      onFailure.accept(failure);
    }
    IOException cause;
    synchronized (this) {
      cause = requireNonNull(ended);
      syncing.addAll(listeners);
    }
    syncing.forEach(listener -> listener.failed(cause));
  }

  /** The next batch, whose listeners go to {@code syncing}; null once the log has ended. */
  private synchronized @Nullable ByteWriter take(Deque<Listener> syncing)
      throws InterruptedException {
    while (listeners.isEmpty() && ended == null) {
      wait();
    }
    if (ended != null) {
      return null;
    }
    ByteWriter payload = batch;
    syncing.addAll(listeners);
    batch = new ByteWriter(Math.min(payload.size() + 64, BUFFER_BYTES));
    listeners = new ArrayList<>();
    waitingBytes = 0;
    return payload;
  }

  /** Never makes the folder again: a log whose folder has been fenced must fail. */
  private FSDataOutputStream openFile() throws IOException {
    if (file == null) {
      fileStart = delivered + 1;
      Path path = LogFormat.file(folder, fileStart, LogFormat.RECORDS);
      file =
          fs.createNonRecursive(
              path,
              FsPermission.getFileDefault().applyUMask(FsPermission.getUMask(fs.getConf())),
              // hsync reaches only the current block, so HDFS must sync each one that it leaves.
              EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK),
              BUFFER_BYTES,
              fs.getDefaultReplication(path),
              fs.getDefaultBlockSize(path),
              null);
      if (!file.hasCapability("hsync")) {
        throw new IOException(fs.getUri() + " cannot sync files, so writes would not be durable");
      }
    }
    return file;
  }

  private void closeFile() throws IOException {
    if (file != null) {
      file.close();
      file = null;
      closedFiles.put(delivered, LogFormat.file(folder, fileStart, LogFormat.RECORDS));
    }
  }
}
