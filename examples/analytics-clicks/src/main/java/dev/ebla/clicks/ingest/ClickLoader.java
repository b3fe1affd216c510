package dev.ebla.clicks.ingest;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.bulkload.engine.Engine;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.Tables;
import dev.ebla.clicks.engine.Steps;
import dev.ebla.clicks.generate.SessionGenerator;
import dev.ebla.clicks.ingest.Ledger.Entry;
import dev.ebla.clicks.log.AccessLog;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.clicks.session.Session;
import dev.ebla.client.EblaClient;
import dev.ebla.client.RowScanner;
import dev.ebla.client.Table;
import dev.ebla.model.RowSet;
import java.io.IOException;
import java.time.LocalDate;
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
  private final Steps steps;
  private final Progress progress;

  /** Logs are parsed, sorted and cut into sessions by the engine's tasks. */
  public ClickLoader(EblaClient client, Engine engine, Configuration hadoop, Progress progress) {
    this.client = client;
    this.steps = new Steps(engine, hadoop, progress);
    this.progress = progress;
  }

  /** Adds the logs' hits, but for those that were ingested before. */
  public IngestResult ingest(List<AccessLog> logs) throws IOException {
    return load(Origin.USER, logs);
  }

  /** Replaces any generated or demo clicks. Refuses if the table holds others. */
  public IngestResult generate(long sessions, long seed) throws IOException {
    return load(Origin.GENERATED, store -> write(new SessionGenerator(sessions, seed), store));
  }

  /** Adds one day of sessions to generated ones. Refuses if the table holds others. */
  public IngestResult generateDay(LocalDate day, long sessions, long seed) throws IOException {
    return load(
        Origin.GENERATED, true, store -> write(new SessionGenerator(day, sessions, seed), store));
  }

  /** Like {@link #generate}, with the logs' hits if there are logs. */
  public IngestResult demo(List<AccessLog> logs) throws IOException {
    return logs.isEmpty()
        ? load(Origin.DEMO_GENERATED, store -> write(new SessionGenerator(DEMO_SESSIONS, 1), store))
        : load(Origin.DEMO_LOGS, logs);
  }

  private IngestResult write(SessionGenerator sessions, SessionStore store) throws IOException {
    long hits = 0;
    long count = 0;
    try (SessionStore.Writer out = store.sink().open(steps.hadoop())) {
      while (sessions.hasNext()) {
        if (count++ % 1024 == 0) {
          progress.advance("Generating sessions", sessions.fractionMade());
        }
        Session session = sessions.next();
        out.put(session);
        hits += session.hits();
      }
      store.include(out.finish());
    }
    return new IngestResult(hits, 0, 0, count);
  }

  /**
   * Hits are sorted in the folder of a load that never commits, so the cluster clears them away.
   */
  private IngestResult load(Origin origin, List<AccessLog> logs) throws IOException {
    Tables.open(client, RawClicks.TABLE, RawClicks.SCHEMA);
    try (Load scratch = Load.begin(client, RawClicks.TABLE, LoadOptions.upsert())) {
      HitBatch batch = new HitBatch(steps, scratch.plan().stagingPath(), SORT_BYTES);
      batch.read(logs);
      return load(origin, batch::mergeInto);
    }
  }

  private IngestResult load(Origin origin, Work work) throws IOException {
    return load(origin, false, work);
  }

  /** With {@code adding}, samples that the load would replace stay. */
  private IngestResult load(Origin origin, boolean adding, Work work) throws IOException {
    Table table = Tables.open(client, RawClicks.TABLE, RawClicks.SCHEMA);
    Ledger ledger = new Ledger(client, table);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Entry last = ledger.lastLoad();
      boolean replacing = replaces(origin, last, table) && !adding;
      LoadOptions options =
          LoadOptions.upsert()
              .withLoadId(ledger.loadIdAfter(last))
              .overwriting(replacing ? RowSet.ALL : RowSet.NONE);
      try (TableStore store = new TableStore(client, steps.hadoop(), ledger, options)) {
        IngestResult result = work.writeTo(store);
        progress.advance("Loading " + RawClicks.TABLE, 0);
        if (store.commit()) {
          long sessions = adding ? table.count() : result.sessions();
          ledger.noteLoad(new Entry(last.turn() + 1, origin, sessions));
          if (replacing && origin == Origin.USER) {
            progress.note("Removed the demo's generated clicks from " + RawClicks.TABLE + ".");
          }
          return result;
        }
        ledger.noteLoad(new Entry(last.turn() + 1, Origin.USER, 0));
        progress.note("Another load committed first; starting over from its sessions.");
      }
    }
    throw new ClicksException(
        "other loads into %s came first %d times, so nothing was loaded; run this again after them"
            .formatted(RawClicks.TABLE, MAX_ATTEMPTS));
  }

  /** Whether a load takes the place of the table's rows. Throws if it would have to and may not. */
  private static boolean replaces(Origin origin, Entry last, Table table) {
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
  private static boolean isUntouched(Entry last, Table table) {
    return table.count() == last.sessions();
  }

  private static boolean isEmpty(Table table) {
    try (RowScanner rows = table.scan(RowSet.ALL, RawClicks.only(RawClicks.END), 1)) {
      return !rows.iterator().hasNext();
    }
  }
}
