package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.schema.Names;
import dev.ebla.server.coordination.Catalog;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Rpc;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Finishes what was cut short, and removes what has expired. No table's trouble holds up another.
 */
final class Janitor {
  private final MasterState master;
  private final Tables tables;
  private final Loads loads;
  private final Alters alters;
  private final NamedSnapshots named;
  private final FileCollector collector;

  Janitor(MasterState master, Tables tables, Loads loads, Alters alters, NamedSnapshots named) {
    this.master = master;
    this.tables = tables;
    this.loads = loads;
    this.alters = alters;
    this.named = named;
    this.collector = new FileCollector(master);
  }

  /** Commits come first, because their tablets are paused. */
  void finishInterrupted() throws IOException, InterruptedException {
    List<Rpc.Action> steps = new ArrayList<>();
    for (Decisions.Round round : master.decisions().all()) {
      steps.add(() -> loads.finishRounds(round.attempt().tableId()));
    }
    for (Catalog.Listing listing : master.catalog().all()) {
      if (!Tables.isLive(listing)) {
        steps.add(() -> tables.removeIfNameless(listing.table().id()));
      } else if (Alters.isStopped(listing.table())) {
        steps.add(() -> alters.undoInterrupted(listing.table().id()));
      }
    }
    for (LeaseId lease : master.leases().all()) {
      if (lease.changesSchema()) {
        steps.add(() -> alters.undoInterrupted(lease.tableId()));
      }
    }
    runAll(steps);
  }

  synchronized void collect() throws IOException, InterruptedException {
    // A round needs its lease's note to finish, however long the cluster has been down.
    List<LeaseId> committing =
        master.decisions().all().stream().map(Decisions.Round::attempt).toList();
    List<Rpc.Action> steps = new ArrayList<>();
    for (LeaseId lease : master.leases().all()) {
      if (!committing.contains(lease)) {
        steps.add(() -> master.leases().endIfExpired(lease));
      }
    }
    for (Catalog.Listing listing : master.catalog().all()) {
      if (Names.isStaged(listing.table().name())) {
        steps.add(() -> tables.dropIfAbandoned(listing.table().id()));
      }
    }
    steps.add(named::sweep);
    steps.add(collector::sweepStaging);
    steps.add(collector::sweepLogs);
    long leaseAgo =
        master.node().clock().now() - TimeUnit.MICROSECONDS.convert(master.limits().lease());
    for (long tableId : collector.tablesWithFiles()) {
      steps.add(() -> new CommittedLoads(master).forgetUnnamed(tableId, leaseAgo));
      steps.add(() -> collector.sweep(tableId));
    }
    runAll(steps);
  }

  /** Runs every step, and then throws the last failure. */
  static void runAll(List<Rpc.Action> steps) throws InterruptedException {
    EblaException failure = null;
    for (Rpc.Action step : steps) {
      try {
        step.run();
      } catch (IOException | EblaException e) {
        failure = Failures.of(e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
