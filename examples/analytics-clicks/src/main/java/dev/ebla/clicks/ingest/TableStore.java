package dev.ebla.clicks.ingest;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.SessionKey;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Row;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.tablet.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The sessions in raw_clicks, read from one snapshot and written through one load. */
final class TableStore implements SessionStore, AutoCloseable {
  private static final long SPLIT_BYTES = 64 << 20;
  private static final long WRITER_BYTES = Math.min(96 << 20, MutationWriter.DEFAULT_MEMORY);

  private final EblaClient client;
  private final Configuration hadoop;
  private final Ledger ledger;
  private final boolean replacing;
  private final Load load;
  private final List<Slice> staged = new ArrayList<>();
  private @Nullable Snapshot snapshot;

  TableStore(EblaClient client, Configuration hadoop, Ledger ledger, LoadOptions options) {
    this.client = client;
    this.hadoop = hadoop;
    this.ledger = ledger;
    this.replacing = options.overwrite().equals(RowSet.ALL);
    this.load = Load.begin(client, RawClicks.TABLE, options);
  }

  @Override
  public List<Source> within(Reach reach, int tasks) throws IOException {
    if (replacing) {
      return List.of();
    }
    List<RowRange> ranges = new ArrayList<>();
    reach.forEach((site, span) ->
        ranges.add(
            RawClicks.startingBetween(
                site, span.first() - Ledger.LONG_SESSION_SECONDS, span.last())));
    ledger.forEachLongSession((key, end) -> {
      if (reach.overlaps(key, end)) {
        ranges.add(RowRange.row(RawClicks.rowKey(key)));
      }
    });
    RowSet rows = new RowSet(ranges);
    snapshot = Snapshot.open(client, RawClicks.TABLE, rows, hadoop);
    return snapshot.splits(rows, tasks, SPLIT_BYTES).stream()
        .map(split -> source(split.encode(), reach))
        .toList();
  }

  @Override
  public List<Integer> logLengths(long opening) {
    return ledger.logLengths(opening);
  }

  @Override
  public void remember(LogShape log) {
    ledger.noteLog(log);
  }

  @Override
  public Sink sink() {
    byte[] plan = load.plan().encode();
    return conf -> new LoadWriter(new MutationWriter(LoadPlan.decode(plan), conf, WRITER_BYTES));
  }

  @Override
  public void include(Staged files) {
    files.longSessions().forEach(ledger::noteIfLong);
    staged.addAll(files.slices());
  }

  /** Returns false, having changed nothing, if another load has committed this one's id. */
  boolean commit() {
    return load.commit(staged);
  }

  @Override
  public void close() {
    try (load) {
      if (snapshot != null) {
        snapshot.release();
      }
    }
  }

  private static Source source(byte[] split, Reach reach) {
    return (conf, action) -> {
      try (SplitReader<Row> rows =
          SplitReader.ofRows(Split.decode(split), conf, Selection.NEWEST)) {
        for (Row row = rows.next(); row != null; row = rows.next()) {
          Session session = RawClicks.session(row);
          if (reach.overlaps(session.key(), session.end())) {
            action.accept(session);
          }
        }
      }
    };
  }

  private static final class LoadWriter implements Writer {
    private final MutationWriter out;
    private final Map<SessionKey, Long> longSessions = new HashMap<>();

    LoadWriter(MutationWriter out) {
      this.out = out;
    }

    @Override
    public void put(Session session) throws IOException {
      if (Ledger.isLong(session.key(), session.end())) {
        longSessions.put(session.key(), session.end());
      }
      out.add(RawClicks.put(session));
    }

    @Override
    public void delete(SessionKey key) throws IOException {
      out.add(RawClicks.delete(key));
    }

    @Override
    public Staged finish() throws IOException {
      return new Staged(out.finish(), longSessions);
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
