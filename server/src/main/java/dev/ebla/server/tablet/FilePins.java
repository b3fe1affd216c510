package dev.ebla.server.tablet;

import dev.ebla.model.tablet.SliceStack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The files that a server is reading, writing or may read. The collector leaves them alone. */
public final class FilePins {
  private final Consumer<String> onUnused;
  private final Map<String, Integer> counts = new HashMap<>(); // guarded by this

  public FilePins(Consumer<String> onUnused) {
    this.onUnused = onUnused;
  }

  public synchronized Set<String> inUse() {
    return Set.copyOf(counts.keySet());
  }

  /** A hold on the files of {@code stack}, with one holder: the caller. */
  Pin pin(SliceStack stack) {
    Pin pin = new Pin();
    stack.slices().forEach(slice -> pin.add(slice.file()));
    return pin;
  }

  /** Many readers share a pin, so that a read costs two atomic operations and takes no lock. */
  final class Pin implements AutoCloseable {
    private final List<String> files = new ArrayList<>(); // guarded by the FilePins
    private final AtomicInteger holders = new AtomicInteger(1);

    void add(String file) {
      synchronized (FilePins.this) {
        files.add(file);
        counts.merge(file, 1, Integer::sum);
      }
    }

    /** False if the last holder has already let go. */
    boolean tryShare() {
      return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    @Override
    public void close() {
      if (holders.decrementAndGet() == 0) {
        List<String> unused = new ArrayList<>();
        synchronized (FilePins.this) {
          for (String file : files) {
            if (counts.computeIfPresent(file, (name, n) -> n == 1 ? null : n - 1) == null) {
              unused.add(file);
            }
          }
        }
        unused.forEach(onUnused);
      }
    }
  }
}
