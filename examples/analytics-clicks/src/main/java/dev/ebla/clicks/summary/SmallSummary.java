package dev.ebla.clicks.summary;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.ebla.batch.BulkLoad;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.bulkload.engine.LocalEngine;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.engine.Step;
import dev.ebla.clicks.engine.Steps;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * The summary in this process's memory, for an update that takes less time than an engine's start.
 *
 * @param larger takes any other work
 */
public record SmallSummary(
    EblaClient client, Configuration hadoop, Progress progress, SummaryJob larger)
    implements SummaryJob {
  private static final long MAX_STORED_BYTES = 32 << 20;

  /** Small, since only a tablet that is cut is measured by the blocks to read. */
  private static final long SPLIT_BYTES = 2 << 20;

  @Override
  public void run(Plan plan) throws IOException {
    if (plan.sessions().equals(RowSet.ALL)) {
      larger.run(plan);
      return;
    }
    Snapshot snapshot = Snapshot.openNamed(client, plan.checkpoint().snapshot(), hadoop);
    try {
      Steps threads = new Steps(new LocalEngine(), hadoop, progress);
      List<Split> splits =
          snapshot.splits(plan.sessions(), threads.engine().parallelism(), SPLIT_BYTES);
      if (splits.stream().mapToLong(Split::bytes).sum() > MAX_STORED_BYTES) {
        larger.run(plan);
        return;
      }
      ListMultimap<Bytes, byte[]> days = ArrayListMultimap.create();
      threads
          .run("Summarizing", splits.stream().map(SmallSummary::tally).toList())
          .forEach(tallies -> tallies.forEach(days::put));
      commit(plan, days);
    } finally {
      snapshot.release();
    }
  }

  private static Step<HashMap<Bytes, byte[]>> tally(Split split) {
    byte[] packed = split.encode();
    return (conf, _) -> {
      Tallies tallies = new Tallies();
      try (SplitReader<Row> rows =
          SplitReader.ofRows(Split.decode(packed), conf, Tallies.COLUMNS)) {
        for (Row row = rows.next(); row != null; row = rows.next()) {
          tallies.add(row);
        }
      }
      return new HashMap<>(tallies.drain());
    };
  }

  private void commit(Plan plan, ListMultimap<Bytes, byte[]> days) throws IOException {
    try (BulkLoad load = BulkLoad.begin(client, ClickSummary.TABLE, hadoop, plan.loadOptions())) {
      for (Bytes day : days.keySet()) {
        Optional<RowMutation> row = plan.rowOf(day, days.get(day));
        if (row.isPresent()) {
          load.add(row.get());
        }
      }
      load.commit();
    }
  }
}
