package dev.ebla.server.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The use of a directory's embedded cluster, whoever runs it. The first to come starts it, later
 * ones join, and the first outlives them all.
 */
public final class ClusterDirectory implements AutoCloseable {
  /** Guarded by the class. Handles in one process share one cluster, or one place as its guest. */
  private static final Map<Path, Use> USES = new HashMap<>();

  private static final class Use {
    final String address;
    final boolean isHolder;
    final Closeable end;
    int handles;

    Use(String address, boolean isHolder, Closeable end) {
      this.address = address;
      this.isHolder = isHolder;
      this.end = end;
    }
  }

  private final Path directory;
  private final Use use;
  private boolean closed;

  private ClusterDirectory(Path directory, Use use) {
    this.directory = directory;
    this.use = use;
  }

  /** Joins the directory's cluster if it is running, and otherwise starts it. */
  public static ClusterDirectory open(Path directory) throws IOException {
    Path real = DirectoryLock.prepare(directory);
    synchronized (ClusterDirectory.class) {
      Use use = USES.get(real);
      if (use == null) {
        use = joinOrStart(real);
        USES.put(real, use);
      }
      use.handles++;
      return new ClusterDirectory(real, use);
    }
  }

  public String address() {
    return use.address;
  }

  /** Whether the cluster runs in this process, so that {@link #close} waits for other commands. */
  public boolean isHolder() {
    return use.isHolder;
  }

  @Override
  public void close() {
    synchronized (ClusterDirectory.class) {
      if (!closed && --use.handles == 0) {
        USES.remove(directory);
        try {
          use.end.close();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      closed = true;
    }
  }

  private static Use joinOrStart(Path directory) throws IOException {
    Optional<String> startedHere = DirectoryLock.addressInThisProcess(directory);
    if (startedHere.isPresent()) {
      return new Use(startedHere.get(), false, () -> {});
    }
    DirectoryLock lock = DirectoryLock.take(directory);
    if (lock.isGuest()) {
      return new Use(lock.address(), false, lock);
    }
    EmbeddedCluster cluster = EmbeddedCluster.start(directory, EmbeddedOptions.DEFAULTS, lock);
    return new Use(cluster.address(), true, cluster::close);
  }
}
