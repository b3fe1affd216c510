package dev.ebla.bulkload.stage;

import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.bulkload.input.Meter;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/**
 * What an engine gives a task.
 *
 * @param localFolder where there is room for sorted runs
 * @param memoryBytes the most to sort at once
 */
public record Workplace(Configuration conf, Path localFolder, long memoryBytes, Meter meter) {
  /** While a buffer grows and is sorted, it takes several times its size. */
  private static final int HEAP_PER_BUFFER = 5;

  private static final long LARGEST_BUFFER = 256 << 20;

  /** What each of so many tasks in this process can sort at once. */
  public static long memoryFor(int tasks) {
    return Math.min(LARGEST_BUFFER, Runtime.getRuntime().maxMemory() / tasks / HEAP_PER_BUFFER);
  }

  MutationWriter mutationWriter(LoadPlan plan) {
    return new MutationWriter(plan, conf, memoryBytes, localFolder);
  }
}
