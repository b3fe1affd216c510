package dev.ebla.batch.read;

import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Decides whether a task reads the files itself, or gets the same rows from a tablet server. */
public final class Served {
  /** A Hadoop setting. If true, tasks go to the servers even where they may read the files. */
  public static final String SETTING = "ebla.read.served";

  private Served() {}

  /** Never for a snapshot that is read with no cluster. */
  public static boolean isNeeded(Split split, Configuration conf) throws IOException {
    return !split.lease().cluster().isEmpty()
        && !mayRead(
            split.root(),
            split.pieces().stream().flatMap(p -> p.stack().slices().stream()).toList(),
            conf);
  }

  /** The servers create the files of one folder alike, so one of each is tried. */
  static boolean mayRead(URI root, List<Slice> slices, Configuration conf) throws IOException {
    if (conf.getBoolean(SETTING, false)) {
      return false;
    }
    Set<Path> folders = new HashSet<>();
    for (Slice slice : slices) {
      Path file = new Path(new Path(root), slice.file());
      if (folders.add(file.getParent()) && !mayRead(root, file, conf)) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayRead(URI root, Path file, Configuration conf) throws IOException {
    if ("file".equals(root.getScheme())) {
      return Files.isReadable(Paths.get(file.toUri())); // Hadoop would start a process to find out
    }
    try {
      FileSystems.shared(root, conf).open(file).close();
      return true;
    } catch (AccessControlException e) {
      return false;
    }
  }
}
