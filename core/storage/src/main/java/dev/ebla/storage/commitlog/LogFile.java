package dev.ebla.storage.commitlog;

import java.io.IOException;
import java.util.EnumSet;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** One file of a log, written by one thread. It is created by its first frame. */
final class LogFile {
  private static final int BUFFER_BYTES = 64 << 10;

  final Path path;

  private final FileSystem fs;
  private @Nullable FSDataOutputStream out;
  private long lastRecord;

  LogFile(FileSystem fs, Path path) {
    this.fs = fs;
    this.path = path;
  }

  /** Writes and syncs a frame, and returns the file's length. */
  long sync(Frame frame) throws IOException {
    lastRecord = frame.last();
    if (out == null) {
      out = create();
      if (!out.hasCapability("hsync")) {
        throw new IOException(fs.getUri() + " cannot sync files, so writes would not be durable");
      }
    }
    LogFormat.writeFrame(out, frame.first(), frame.payload());
    out.hsync();
    return out.getPos();
  }

  /** No record after this one can be in the file. */
  long lastRecord() {
    return lastRecord;
  }

  void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }

  /** Never makes the folder again: a log whose folder has been fenced must fail. */
  private FSDataOutputStream create() throws IOException {
    return fs.createNonRecursive(
        path,
        FsPermission.getFileDefault().applyUMask(FsPermission.getUMask(fs.getConf())),
        // hsync reaches only the current block, so HDFS must sync each one that it leaves.
        EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK),
        BUFFER_BYTES,
        fs.getDefaultReplication(path),
        fs.getDefaultBlockSize(path),
        null);
  }
}
