package dev.ebla.storage;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FileSystem;

/** Opens the file system under a cluster. */
public final class FileSystems {
  private static final String CLOSE_RETRY = "dfs.client.block.write.locateFollowingBlock.";
  private static final int HADOOPS_FIRST_DELAY_MILLIS = 400;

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
      Configuration own = closingPromptly(conf);
      // Hadoop would close it on SIGTERM, under a server that is still flushing its tablets.
      own.setBoolean(CommonConfigurationKeysPublic.FS_AUTOMATIC_CLOSE_KEY, false);
      return FileSystem.newInstance(root, own);
    }
    FileSystem local = new SyncingLocalFileSystem();
    local.initialize(root, conf);
    return local;
  }

  /**
   * Closing a file often beats the datanode's report to the namenode by a moment, and HDFS then
   * waits 400 ms. This starts with short waits, and doubles them for at least as long in all.
   */
  private static Configuration closingPromptly(Configuration conf) {
    Configuration own = new Configuration(conf);
    if (own.getInt(CLOSE_RETRY + "initial.delay.ms", HADOOPS_FIRST_DELAY_MILLIS)
        == HADOOPS_FIRST_DELAY_MILLIS) {
      own.setInt(CLOSE_RETRY + "initial.delay.ms", 4);
      own.setInt(CLOSE_RETRY + "retries", own.getInt(CLOSE_RETRY + "retries", 5) + 7);
    }
    return own;
  }
}
