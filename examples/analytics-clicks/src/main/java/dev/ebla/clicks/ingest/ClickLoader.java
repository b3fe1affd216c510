package dev.ebla.clicks.ingest;

import dev.ebla.batch.BulkLoad;
import dev.ebla.batch.LoadOptions;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.Tables;
import dev.ebla.clicks.generate.SessionGenerator;
import dev.ebla.clicks.ingest.Ledger.Load;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.Session;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.RowSet;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Loads raw_clicks. Each call is one atomic load.
 *
 * <p>A loader reads the table and then writes what follows from it, so two must not overlap. They
 * need no lock: each commits under the next load id in a sequence, Ebla commits an id only once,
 * and the loser starts over from the winner's table.
 */
public final class ClickLoader {
  private static final long SORT_BYTES = 32 << 20;
  private static final int MAX_ATTEMPTS = 10;
  private static final int DEMO_SESSIONS = 10_000;

  private interface Work {
    IngestResult writeTo(SessionStore store) throws IOException;
  }

  private final EblaClient client;
  private final Configuration hadoop;
  private final Progress progress;

  public ClickLoader(EblaClient client, Configuration hadoop, Progress progress) {
    this.client = client;
    this.hadoop = hadoop;
    this.progress = progress;
  }

  /** Adds the logs' hits, but for those that were ingested before. */
  public IngestResult ingest(List<AccessLog> logs) throws IOException {
    return load(Origin.USER, logs);
  }

  /** Replaces any generated or demo clicks. Refuses if the table holds others. */
  public IngestResult generate(long sessions, long seed) throws IOException {
    return load(Origin.GENERATED, store -> generate(sessions, seed, store));
  }

  /** Like {@link #generate}, with the logs' hits if there are logs. */
  public IngestResult demo(List<AccessLog> logs) throws IOException {
    return logs.isEmpty()
        ? load(Origin.DEMO_GENERATED, store -> generate(DEMO_SESSIONS, 1, store))
        : load(Origin.DEMO_LOGS, logs);
  }

  private IngestResult generate(long count, long seed, SessionStore store) throws IOException {
    SessionGenerator sessions = new SessionGenerator(count, seed);
    long hits = 0;
    for (long done = 0; sessions.hasNext(); done++) {
      if (done % 1024 == 0) {
        progress.advance("Generating sessions", (double) done / count);
      }
      Session session = sessions.next();
      store.put(session);
      hits += session.hits();
    }
    return new IngestResult(hits, 0, 0, count);
  }

  private IngestResult load(Origin origin, List<AccessLog> logs) throws IOException {
    try (HitBatch batch = new HitBatch(SORT_BYTES, progress)) {
      logs.forEach(batch::read);
      return load(origin, batch::mergeInto);
    }
  }

  private IngestResult load(Origin origin, Work work) throws IOException {
    Table table = Tables.open(client, RawClicks.TABLE, RawClicks.SCHEMA);
    Ledger ledger = new Ledger(client, table);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Load last = ledger.lastLoad();
      boolean replacing = replaces(origin, last, table);
      LoadOptions options =
          LoadOptions.upsert()
              .withLoadId(ledger.loadIdAfter(last))
              .overwriting(replacing ? RowSet.ALL : RowSet.NONE);
      try (BulkLoad load = BulkLoad.begin(client, RawClicks.TABLE, hadoop, options)) {
        IngestResult result = work.writeTo(new TableStore(table, ledger, load, replacing));
        progress.advance("Loading " + RawClicks.TABLE, 0);
        if (load.commit()) {
          ledger.noteLoad(new Load(last.turn() + 1, origin, result.sessions()));
          if (replacing && origin == Origin.USER) {
            progress.note("Removed the demo's generated clicks from " + RawClicks.TABLE + ".");
          }
          return result;
        }
        ledger.noteLoad(new Load(last.turn() + 1, Origin.USER, 0));
        progress.note("Another load committed first; starting over from its sessions.");
      }
    }
    throw new ClicksException(
        "other loads into %s came first %d times, so nothing was loaded; run this again after them"
            .formatted(RawClicks.TABLE, MAX_ATTEMPTS));
  }

  /** Whether a load takes the place of the table's rows. Throws if it would have to and may not. */
  private static boolean replaces(Origin origin, Load last, Table table) {
    if (origin == Origin.USER) {
      return last.origin() == Origin.DEMO_GENERATED && isUntouched(last, table);
    }
    if (isEmpty(table)) {
      return false;
    }
    if (last.origin() != Origin.USER && isUntouched(last, table)) {
      return true;
    }
    throw new ClicksException(
        ("%s holds ingested clicks, which this would replace; use another folder with --cluster"
                + " DIR, or discard them with 'ebla drop %1$s'")
            .formatted(RawClicks.TABLE));
  }

  /** Rows may also come from SQL or a job, which the ledger never hears of. */
  private static boolean isUntouched(Load last, Table table) {
    return table.count() == last.sessions();
  }

  private static boolean isEmpty(Table table) {
    try (RowScanner rows = table.scan(RowSet.ALL, RawClicks.only(RawClicks.END), 1)) {
      return !rows.iterator().hasNext();
    }
  }
}
