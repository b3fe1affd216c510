package dev.ebla.bulkload.stage;

import dev.ebla.bulkload.input.Portion;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * One task's part of the input.
 *
 * @param number its place in the order of the input
 */
public record Share(int number, List<Part> parts) implements Serializable {
  private static final long MOST_BYTES = 256 << 20;

  /**
   * @param before the records of the input that come before it, if they have been counted
   */
  public record Part(Portion portion, long before) implements Serializable {}

  /** Packs neighbouring parts, into a few shares for each task that can run at once. */
  public static List<Share> of(List<Part> parts, int parallelism) {
    long total = parts.stream().mapToLong(part -> part.portion().bytes()).sum();
    long wanted = Math.min(MOST_BYTES, total / parallelism / 4);
    List<Share> shares = new ArrayList<>();
    for (int next = 0; next < parts.size(); ) {
      int first = next;
      long bytes = parts.get(next++).portion().bytes();
      // A part joins if that brings the share nearer to its size, so equal files stay equal tasks.
      while (next < parts.size() && bytes + parts.get(next).portion().bytes() / 2 <= wanted) {
        bytes += parts.get(next++).portion().bytes();
      }
      shares.add(new Share(shares.size(), List.copyOf(parts.subList(first, next))));
    }
    return shares;
  }

  public static long bytesOf(List<Share> shares) {
    return shares.stream().flatMap(s -> s.parts.stream()).mapToLong(p -> p.portion.bytes()).sum();
  }
}
