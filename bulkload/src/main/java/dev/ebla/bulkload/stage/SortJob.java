package dev.ebla.bulkload.stage;

import dev.ebla.batch.load.Boundaries;
import dev.ebla.batch.load.Duplicates;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.RowBuffer;
import dev.ebla.bulkload.input.Packing;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.text.TextPortion;
import dev.ebla.model.Bytes;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * What every task of a load of rows knows. A task reads a share into sorted runs; the runs are cut
 * into partitions; and a task for each partition merges them into SSTables.
 *
 * @param inTransit whether the rows go by way of {@link Transit}
 * @param starts each partition's first key
 */
public record SortJob(
    byte[] encodedPlan,
    Reading reading,
    boolean inTransit,
    Duplicates duplicates,
    List<Bytes> starts)
    implements Serializable {
  private static final int SAMPLED_BATCHES = 4;

  /** About how much larger rows are in a run than in a compressed file. */
  private static final int EXPANSION = 3;

  /** Keys that stand for a part of the input. */
  public record Samples(List<Boundaries.Sample> keys) implements Serializable {}

  /** Opens the job in the process that runs a task. */
  public Sorter open() {
    return new Sorter(this, LoadPlan.decode(encodedPlan));
  }

  /** Looks at the first keys of a part, which stands for so many parts. */
  Samples sample(Share.Part part, double parts, Workplace place) throws IOException {
    Reading keys = reading.ofKeysAlone();
    RowBuffer buffer =
        new RowBuffer(open().schema().requireTyped(), keys.fields(), place.memoryBytes());
    Workplace unmetered =
        new Workplace(
            place.conf(), place.localFolder(), place.memoryBytes(), (bytes, records) -> {});
    try (ShareReader reader =
        new ShareReader(new Share(0, List.of(part)), keys, unmetered, (columns, records) -> {})) {
      for (int batch = 0; batch < SAMPLED_BATCHES; batch++) {
        ShareReader.Rows rows = reader.nextUnchecked();
        if (rows == null || buffer.addRows(rows.columns(), rows.count())) {
          break;
        }
      }
    }
    List<Boundaries.Sample> found = buffer.sort(Duplicates.LAST).sample();
    Portion portion = part.portion();
    boolean plain = portion instanceof TextPortion && portion.file().packing() == Packing.NONE;
    long each =
        (long) (parts * portion.bytes() * (plain ? 1 : EXPANSION) / Math.max(1, found.size()));
    return new Samples(found.stream().map(s -> new Boundaries.Sample(s.key(), each + 1)).toList());
  }
}
