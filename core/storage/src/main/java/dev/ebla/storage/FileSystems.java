package dev.ebla.storage;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Opens the file system under a cluster. */
public final class FileSystems {
  private FileSystems() {}

  /** As {@link #open}, but an instance that others may share, which the caller must not close. */
  public static FileSystem shared(URI root, Configuration conf) throws IOException {
    return "file".equals(root.getScheme()) ? open(root, conf) : FileSystem.get(root, conf);
  }

  /**
   * A private instance, which the caller closes. Local folders get one of our own, because Hadoop's
   * usual one ignores {@code hsync}.
   */
  public static FileSystem open(URI root, Configuration conf) throws IOException {
    if (!"file".equals(root.getScheme())) {
      return FileSystem.newInstance(root, conf);
    }
    FileSystem local = new SyncingLocalFileSystem();
    local.initialize(root, conf);
    return local;
  }
}
