package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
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
  private final FileCollector collector;

  Janitor(MasterState master, Tables tables, Loads loads) {
    this.master = master;
    this.tables = tables;
    this.loads = loads;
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
      }
    }
    runAll(steps);
  }

  synchronized void collect() throws IOException, InterruptedException {
    List<Rpc.Action> steps = new ArrayList<>();
    for (LeaseId lease : master.leases().all()) {
      steps.add(() -> master.leases().endIfExpired(lease));
    }
    steps.add(collector::sweepStaging);
    steps.add(collector::sweepLogs);
    long leaseAgo =
        master.node().clock().now() - TimeUnit.MICROSECONDS.convert(master.limits().lease());
    for (long tableId : collector.tablesWithFiles()) {
      steps.add(() -> master.metadata().forgetUnnamedLoads(tableId, leaseAgo));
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
