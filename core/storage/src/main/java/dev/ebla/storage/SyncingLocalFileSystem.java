package dev.ebla.storage;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * The local disk with the guarantee that HDFS gives: a file or folder that has been created or
 * renamed is still there after a power loss.
 */
final class SyncingLocalFileSystem extends RawLocalFileSystem {
  @Override
  protected OutputStream createOutputStreamWithMode(
      Path file, boolean append, @Nullable FsPermission permission) throws IOException {
    OutputStream out = super.createOutputStreamWithMode(file, append, permission);
    syncParent(pathToFile(file));
    return out;
  }

  @Override
  protected boolean mkOneDirWithMode(Path path, File folder, @Nullable FsPermission permission)
      throws IOException {
    boolean made = super.mkOneDirWithMode(path, folder, permission);
    if (made) {
      syncParent(folder);
    }
    return made;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    boolean renamed = super.rename(from, to);
    if (renamed) {
      syncParent(pathToFile(to));
      syncParent(pathToFile(from));
    }
    return renamed;
  }

  /** Without Hadoop's native library, the inherited method starts a process for every file. */
  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    String symbols =
        permission.getUserAction().SYMBOL
            + permission.getGroupAction().SYMBOL
            + permission.getOtherAction().SYMBOL;
    Files.setPosixFilePermissions(
        pathToFile(path).toPath(), PosixFilePermissions.fromString(symbols));
  }

  private static void syncParent(File file) throws IOException {
    try (FileChannel folder = FileChannel.open(file.getAbsoluteFile().getParentFile().toPath())) {
      folder.force(true);
    }
  }
}
