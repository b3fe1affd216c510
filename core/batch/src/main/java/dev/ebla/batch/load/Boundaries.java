package dev.ebla.batch.load;

import dev.ebla.model.Bytes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Where to cut a load's rows into partitions. */
public final class Boundaries {
  /** Packing and compression bring this to about the size of a tablet. */
  private static final long LARGEST_PARTITION = 256 << 20;

  private static final long SMALLEST_PARTITION = 16 << 20;

  /** A key, and the bytes from it to the next sample of its run. */
  public record Sample(Bytes key, long bytes) implements Serializable {}

  private Boundaries() {}

  /** Keys that cut the sampled rows evenly: into one part for each task, if sizes allow. */
  public static List<Bytes> choose(List<Sample> samples, int tasks) {
    long total = samples.stream().mapToLong(Sample::bytes).sum();
    long parts =
        Math.max(total / LARGEST_PARTITION + 1, Math.min(tasks, total / SMALLEST_PARTITION));
    List<Bytes> keys = new ArrayList<>();
    long before = 0;
    for (Sample sample : samples.stream().sorted(Comparator.comparing(Sample::key)).toList()) {
      if (keys.size() + 1 < parts && before >= total / parts * (keys.size() + 1)) {
        keys.add(sample.key());
      }
      before += sample.bytes();
    }
    return keys.stream().distinct().toList();
  }

  /** The position of the part that holds {@code row}, given each part's first key. */
  public static int partOf(List<Bytes> starts, Bytes row) {
    int found = Collections.binarySearch(starts, row);
    return found >= 0 ? found : -found - 2;
  }
}
