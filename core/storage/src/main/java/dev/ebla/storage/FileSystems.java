package dev.ebla.storage;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Opens the file system under a cluster. */
public final class FileSystems {
  private FileSystems() {}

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
