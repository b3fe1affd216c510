package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.Holdings;
import dev.ebla.protocol.wire.MoveRequest;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.protocol.wire.TabletLoad;
import dev.ebla.server.coordination.Members;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.BlockLocality;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves tablets: off drained servers, to even out their numbers, and to even out requests. */
final class Balancer {
  private static final Logger LOG = LoggerFactory.getLogger(Balancer.class);

  /** Between so many moves, snapshots and loads of the table get their turn. */
  private static final int MOVES_IN_A_TURN = 8;

  /** A server with fewer requests a second is not worth relieving. */
  private static final int BUSY_RATE = 100;

  private final MasterState master;
  private final TabletCalls calls;
  private final Runnable assignSoon;
  private long loadsTakenAt = System.nanoTime(); // guarded by this
  private Map<TabletId, Long> requests = Map.of(); // guarded by this

  Balancer(MasterState master, Runnable assignSoon) {
    this.master = master;
    this.calls = new TabletCalls(master);
    this.assignSoon = assignSoon;
  }

  /** Throws UNAVAILABLE while tablets are waiting for a server, since the counts would be wrong. */
  synchronized void balance() throws IOException, InterruptedException {
    Map<String, ServerInfo> live = master.node().members().liveServers();
    if (live.size() < 2) {
      return;
    }
    List<TabletRecord> tablets = allTablets();
    if (!tablets.stream().allMatch(tablet -> tablet.isServedBy(live.keySet()))) {
      throw Failures.unavailable("some tablets have no server yet");
    }
    BlockLocality blocks = new BlockLocality(master.folders());
    BalancePlan plan =
        new BalancePlan(
            master.node().members().willing(live.values()),
            tablets,
            (tablet, server) -> blocks.of(tablet.stack(), server));
    plan.evenCounts();
    Duration window = Duration.ofNanos(System.nanoTime() - loadsTakenAt);
    if (window.compareTo(master.limits().balancerInterval()) >= 0) {
      Map<TabletId, Long> loads = takeLoads();
      plan.evenLoad(
          tablet -> loads.getOrDefault(tablet.id(), 0L), BUSY_RATE * window.toMillis() / 1000);
    }
    carryOut(plan.moves());
  }

  /** Returns when the server has no tablets. The mark outlasts this master. */
  void drain(String address) {
    ServerInfo server = mark(address.strip().replaceFirst("(?i)^ebla://", ""));
    TabletCalls.persist(() -> {
      balance();
      if (allTablets().stream().anyMatch(tablet -> server.equals(tablet.owner()))) {
        throw Failures.unavailable(server.address() + " still has tablets");
      }
    });
  }

  private synchronized ServerInfo mark(String address) {
    Members members = new Members(master.zk());
    Collection<ServerInfo> live = members.liveServers().values();
    ServerInfo server =
        live.stream()
            .filter(one -> one.address().equalsIgnoreCase(address))
            .findFirst()
            .orElseThrow(() ->
                new EblaException(
                    Code.NOT_FOUND,
                    "no tablet server is running at '"
                        + address
                        + "'; use one of "
                        + live.stream().map(ServerInfo::address).toList()));
    Set<String> drained = members.drained();
    if (live.stream().allMatch(other -> other.equals(server) || drained.contains(other.id()))) {
      throw new EblaException(
          Code.CONFLICT,
          "no other tablet server could take the tablets of " + address + "; start one first");
    }
    members.markDrained(server);
    return server;
  }

  /** Those that can move: not the damaged, nor those of a table that is being dropped. */
  private List<TabletRecord> allTablets() {
    List<TabletRecord> tablets = master.liveTablets();
    tablets.removeIf(tablet -> tablet.isDamaged() || tablet.surrendered());
    return tablets;
  }

  /** Each tablet's requests since the last call. A count that has fallen began again. */
  private Map<TabletId, Long> takeLoads() {
    Map<TabletId, Long> before = requests;
    requests = new HashMap<>();
    loadsTakenAt = System.nanoTime();
    Map<TabletId, Long> loads = new HashMap<>();
    for (Holdings held : new RollCall(master).holdings().values()) {
      for (TabletLoad one : held.getTabletsList()) {
        long now = one.getRequests();
        long then = before.getOrDefault(one.getTablet(), 0L);
        requests.put(one.getTablet(), now);
        loads.put(one.getTablet(), now < then ? now : now - then);
      }
    }
    return loads;
  }

  /** The first failure ends the plan, which was made for a cluster that has changed. */
  private void carryOut(Map<TabletRecord, ServerInfo> moves)
      throws IOException, InterruptedException {
    Map<Long, List<TabletRecord>> byTable =
        moves.keySet().stream().collect(Collectors.groupingBy(TabletRecord::tableId));
    for (Map.Entry<Long, List<TabletRecord>> table : byTable.entrySet()) {
      for (List<TabletRecord> some : Lists.partition(table.getValue(), MOVES_IN_A_TURN)) {
        try {
          master.inTurn(
              table.getKey(),
              () ->
                  calls.once(
                      some,
                      (server, id, tablet) ->
                          server.move(request(tablet, requireNonNull(moves.get(tablet))))));
        } catch (EblaException e) {
          assignSoon.run();
          throw e;
        }
      }
    }
  }

  private static MoveRequest request(TabletRecord tablet, ServerInfo target) {
    LOG.info("Moving {} to {}", tablet, target.address());
    return MoveRequest.newBuilder().setTablet(tablet.id()).setTarget(target.address()).build();
  }
}
