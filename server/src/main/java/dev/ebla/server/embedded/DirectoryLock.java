package dev.ebla.server.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides between processes who runs a directory's cluster and who joins it. It is three bytes of
 * one file, locked through the operating system, so a process that dies leaves nothing behind.
 *
 * <p>The holder locks HOLDER; guests share GUESTS. Whoever looks at either first locks GATE, and
 * the holder keeps that while its cluster starts and stops, so nobody sees one half running.
 *
 * <p>Closing any channel on a file drops all of a process's locks on it. So a process has at most
 * one of these objects for a directory.
 */
final class DirectoryLock implements Closeable {
  static final String DATA = "data";
  static final String ZOOKEEPER = "zookeeper";

  private static final String LOCK_FILE = "ebla.lock";
  private static final String ADDRESS_FILE = "ebla.address";
  private static final Logger LOG = LoggerFactory.getLogger(DirectoryLock.class);
  private static final int GATE = 0;
  private static final int HOLDER = 1;
  private static final int GUESTS = 2;
  private static final long POLL_MILLIS = 20;
  private static final Map<Path, DirectoryLock> IN_THIS_PROCESS = new ConcurrentHashMap<>();

  private final Path directory;
  private final FileChannel file;
  private @Nullable FileLock gate;
  private volatile String address = "";

  private DirectoryLock(Path directory) throws IOException {
    this.directory = directory;
    this.file =
        FileChannel.open(
            directory.resolve(LOCK_FILE),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE);
  }

  /** Creates the directory if it is absent, and returns the name by which it is locked. */
  static Path prepare(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      try {
        Files.createDirectories(directory);
      } catch (IOException e) {
        String why = Files.exists(directory) ? "it is a file" : e.toString();
        throw new IOException("cannot keep a cluster in " + directory + ": " + why, e);
      }
    }
    // The lock is made before these folders and looked for after them, so a rival's start is safe.
    for (String name : List.of(DATA, ZOOKEEPER)) {
      if (Files.exists(directory.resolve(name))
          && !Files.exists(directory.resolve(LOCK_FILE))
          && !Files.exists(directory.resolve(ADDRESS_FILE))) {
        throw new IOException(
            "cannot keep a cluster in %s: its '%s' is not Ebla's; choose another directory"
                .formatted(directory, name));
      }
    }
    return directory.toRealPath();
  }

  /** The address of a cluster that this process runs or has joined. */
  static Optional<String> addressInThisProcess(Path directory) {
    return Optional.ofNullable(IN_THIS_PROCESS.get(directory)).map(lock -> lock.address);
  }

  /** Becomes the holder, which must then {@link #publish} or close; or else a guest. */
  static DirectoryLock take(Path directory) throws IOException {
    DirectoryLock lock;
    synchronized (IN_THIS_PROCESS) {
      if (IN_THIS_PROCESS.containsKey(directory)) {
        throw new IOException("this process already uses the cluster in " + directory);
      }
      lock = new DirectoryLock(directory);
      IN_THIS_PROCESS.put(directory, lock);
    }
    try {
      lock.enterGate();
      if (lock.file.tryLock(HOLDER, 1, false) == null) {
        lock.file.lock(GUESTS, 1, true);
        lock.address = Files.readString(directory.resolve(ADDRESS_FILE)).strip();
        lock.leaveGate();
      }
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  boolean isGuest() {
    return gate == null && !address.isEmpty();
  }

  String address() {
    return address;
  }

  /** Lets guests in. */
  void publish(String clusterAddress) throws IOException {
    Files.writeString(directory.resolve(ADDRESS_FILE), clusterAddress + "\n");
    address = clusterAddress;
    leaveGate();
  }

  /** Waits until there are no guests. From then on newcomers wait for {@link #close}. */
  void awaitGuests() throws IOException {
    enterGate();
    for (int polls = 0; file.tryLock(GUESTS, 1, false) == null; polls++) {
      if (polls == 0) {
        LOG.info("Waiting for the commands that have joined the cluster in {}", directory);
      }
      leaveGate();
      Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, TimeUnit.MILLISECONDS);
      enterGate();
    }
  }

  @Override
  public void close() throws IOException {
    try {
      file.close();
    } finally {
      IN_THIS_PROCESS.remove(directory, this);
    }
  }

  /** Polls, because an interrupt in a blocking lock would close the file and drop every lock. */
  private void enterGate() throws IOException {
    while ((gate = file.tryLock(GATE, 1, false)) == null) {
      Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void leaveGate() throws IOException {
    requireNonNull(gate).release();
    gate = null;
  }
}
