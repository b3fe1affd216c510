package dev.ebla.clicks.summary;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.bulkload.engine.LocalEngine;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import dev.ebla.clicks.engine.Steps;
import dev.ebla.clicks.session.RawClicks;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.SnapshotInfo;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Brings click_summary up to date. A run takes a snapshot of raw_clicks, compares it with the last
 * run's, and has a job replace the days that differ. It may be killed at any point: nothing but the
 * job's commit changes the summary, and the next run deletes any snapshot that is left over.
 */
public final class Summarizer {
  private static final long SPLIT_BYTES = 128 << 20;
  private static final int MAX_ATTEMPTS = 10;

  /**
   * What a run did.
   *
   * @param daysTouched the rows of click_summary that an incremental run recomputed or removed
   */
  public record Result(boolean full, int daysTouched) {}

  private final EblaClient client;
  private final Steps threads;

  public Summarizer(EblaClient client, Configuration hadoop, Progress progress) {
    this.client = client;
    this.threads = new Steps(new LocalEngine(), hadoop, progress);
  }

  /** Without {@code full}, it still rebuilds everything if it has no checkpoint to go from. */
  public Result run(SummaryJob job, boolean full) throws IOException {
    ClickSummary.prepare(client);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Optional<Checkpoint> last = ClickSummary.checkpoint(client);
      long expected = last.map(Checkpoint::turn).orElse(0L) + 1;
      Checkpoint next = Checkpoint.forTurn(firstFreeTurn(expected));
      // A turn that was taken, and left no row behind, has changed the table in some unknown way.
      Optional<Checkpoint> base = last.filter(_ -> !full && next.turn() == expected);
      try {
        Result result = attempt(job, base, next);
        if (!isOvertaken(next)) {
          return result;
        }
      } catch (IOException | RuntimeException e) {
        // The winner deletes the snapshots that this run reads.
        if (!isOvertaken(next)) {
          throw e;
        }
      }
      threads.progress().note("Another summary committed first; going on from that one.");
    }
    throw new ClicksException(
        "other summaries came first %d times; run this again after them".formatted(MAX_ATTEMPTS));
  }

  private boolean isOvertaken(Checkpoint own) {
    return ClickSummary.checkpoint(client)
        .filter(now -> now.turn() >= own.turn() && !now.equals(own))
        .isPresent();
  }

  private Result attempt(SummaryJob job, Optional<Checkpoint> base, Checkpoint next)
      throws IOException {
    SnapshotInfo now = client.admin().createSnapshot(RawClicks.TABLE, next.snapshot());
    try {
      Optional<SnapshotInfo> before =
          base.flatMap(checkpoint -> find(checkpoint.snapshot()))
              .filter(snapshot -> snapshot.tableId() == now.tableId());
      if (before.isEmpty()) {
        job.run(new Plan(next, RowSet.ALL, RowSet.ALL));
        return new Result(true, 0);
      }
      TouchedDays touched = changes(before.get().name(), now.name());
      if (!touched.days().isEmpty()) {
        job.run(plan(next, touched));
      }
      return new Result(false, touched.days().size());
    } finally {
      deleteSpentSnapshots(next);
    }
  }

  private long firstFreeTurn(long from) {
    for (long turn = from; ; turn++) {
      LoadOptions options = LoadOptions.upsert().withLoadId(Checkpoint.loadId(turn));
      try (Load probe = Load.begin(client, ClickSummary.TABLE, options)) {
        if (!probe.plan().alreadyCommitted()) {
          return turn;
        }
      }
    }
  }

  private TouchedDays changes(String from, String to) throws IOException {
    Snapshot before = Snapshot.openNamed(client, from, threads.hadoop());
    try {
      Snapshot after = Snapshot.openNamed(client, to, threads.hadoop());
      try {
        List<ChangeSplit> splits =
            ChangeSplit.plan(
                before, after, RowSet.ALL, threads.engine().parallelism(), SPLIT_BYTES);
        TouchedDays touched = new TouchedDays();
        threads
            .run("Reading changes", splits.stream().map(TouchedDays::in).toList())
            .forEach(touched::addAll);
        return touched;
      } finally {
        after.release();
      }
    } finally {
      before.release();
    }
  }

  private Plan plan(Checkpoint next, TouchedDays touched) {
    RowSet days =
        new RowSet(touched.days().stream().map(ClickSummary::rowKey).map(RowRange::row).toList());
    List<RowRange> sessions = new ArrayList<>();
    touched.days().forEach(day -> sessions.add(Plan.sessionsAround(day)));
    touched.carried().forEach(row -> sessions.add(RowRange.row(row)));
    ClickSummary.carried(client, days).forEach(row -> sessions.add(RowRange.row(row)));
    return new Plan(next, new RowSet(sessions), days);
  }

  /**
   * Keeps the checkpoint's snapshot, and those of other runs that may yet commit. Losing one is
   * safe: the next run is then a full one.
   */
  private void deleteSpentSnapshots(Checkpoint own) {
    List<SnapshotInfo> snapshots = client.admin().snapshots();
    Optional<Checkpoint> current = ClickSummary.checkpoint(client);
    String kept = current.map(Checkpoint::snapshot).orElse("");
    for (SnapshotInfo snapshot : snapshots) {
      String name = snapshot.name();
      boolean spent =
          name.equals(own.snapshot()) || (kept.equals(own.snapshot()) && own.supersedes(name));
      if (spent && !name.equals(kept)) {
        try {
          client.admin().deleteSnapshot(name);
        } catch (EblaException e) {
          if (e.code() != EblaException.Code.NOT_FOUND) {
            throw e;
          }
        }
      }
    }
  }

  private Optional<SnapshotInfo> find(String name) {
    return client.admin().snapshots().stream().filter(one -> one.name().equals(name)).findFirst();
  }
}
