package dev.ebla.server.master;

import dev.ebla.server.node.Chore;
import dev.ebla.server.node.Node;
import java.io.IOException;
import java.time.Duration;

/** A master's parts, put together on a node. */
public final class Mastery {
  private static final Duration FINISH_INTERVAL = Duration.ofSeconds(30);

  private static final Duration SPLIT_INTERVAL = Duration.ofSeconds(1);

  private final Janitor janitor;
  private final Splitter splitter;
  private final Balancer balancer;

  /** Waits for the master lock, and then does a master's work until the node stops. */
  public Mastery(Node node, MasterLimits limits) {
    MasterState master = MasterState.elect(node, limits);
    Assigner assigner = new Assigner(master);
    Tables tables = new Tables(master, assigner::wake);
    Loads loads = new Loads(master);
    Alters alters = new Alters(master, loads);
    NamedSnapshots named = new NamedSnapshots(master, tables, alters);
    janitor = new Janitor(master, tables, loads, alters, named);
    balancer = new Balancer(master, assigner::wake);
    Chore balancing = node.repeat("balancer", limits.balancerInterval(), balancer::balance);
    splitter =
        new Splitter(
            master,
            () -> {
              assigner.wake();
              balancing.wake();
            });
    node.serve(new MasterService(master, tables, loads, alters, named, balancer));
    assigner.start();
    new Sentry(master, assigner).start();
    node.members().onServersChanged(balancing::wake);
    balancing.wake();
    node.repeat("splitting of large tablets", SPLIT_INTERVAL, splitter::splitLargeTablets);
    node.repeat("finishing of interrupted work", FINISH_INTERVAL, janitor::finishInterrupted)
        .wake();
    node.repeat("file collector", limits.collectorInterval(), janitor::collect);
  }

  /** Does now what the master does at intervals. */
  public void catchUp() throws IOException, InterruptedException {
    janitor.finishInterrupted();
    TabletCalls.persist(splitter::splitLargeTablets);
    TabletCalls.persist(balancer::balance);
    janitor.collect();
  }
}
