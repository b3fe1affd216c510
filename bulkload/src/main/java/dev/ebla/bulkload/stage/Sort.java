package dev.ebla.bulkload.stage;

import dev.ebla.batch.load.Boundaries;
import dev.ebla.model.Bytes;
import java.util.ArrayList;
import java.util.List;

/** A load of rows, as the engine that is to run it sees it. */
public record Sort(SortJob job, List<Share> shares, Destination destination) {
  private static final int SAMPLED_PARTS = 64;

  /** Tasks that look at keys from all over the input. */
  public List<Task<SortJob.Samples>> samplers() {
    List<Share.Part> parts = shares.stream().flatMap(share -> share.parts().stream()).toList();
    int count = Math.min(SAMPLED_PARTS, parts.size());
    double each = (double) parts.size() / count;
    SortJob sampled = job;
    List<Task<SortJob.Samples>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Share.Part part = parts.get((int) (i * each));
      tasks.add(place -> sampled.sample(part, each, place));
    }
    return tasks;
  }

  /**
   * Chooses the partitions, and offers a new table its tablets.
   *
   * @param fewest how many tasks can run at once
   */
  public SortJob partition(List<SortJob.Samples> samples, int fewest, int most) {
    List<Bytes> keys =
        Boundaries.choose(samples.stream().flatMap(s -> s.keys().stream()).toList(), fewest);
    destination.offerSplits(keys.stream().map(job.open()::rowKey).toList());
    List<Bytes> starts = new ArrayList<>(List.of(Bytes.EMPTY));
    int step = keys.size() / most + 1;
    for (int i = step - 1; i < keys.size(); i += step) {
      starts.add(keys.get(i));
    }
    return new SortJob(
        destination.plan().encode(), job.reading(), job.inTransit(), job.duplicates(), starts);
  }
}
