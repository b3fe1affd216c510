package dev.ebla.server.master;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.metadata.TabletRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses servers for tablets: one on the host that has the tablet's blocks if there is any, and
 * then the one with the fewest tablets of that table, and then with the fewest of all.
 */
final class Placement {
  private record Share(ServerInfo server, long tableId) {}

  private final Collection<ServerInfo> servers;
  private final Multiset<ServerInfo> totals = HashMultiset.create();
  private final Multiset<Share> shares = HashMultiset.create();

  Placement(Collection<ServerInfo> servers, List<TabletRecord> existing) {
    this.servers = servers;
    for (TabletRecord tablet : existing) {
      ServerInfo owner = tablet.owner();
      if (owner != null) {
        count(owner, tablet);
      }
    }
  }

  Map<ServerInfo, List<TabletRecord>> place(List<TabletRecord> tablets) {
    Map<ServerInfo, List<TabletRecord>> plan = new HashMap<>();
    for (TabletRecord tablet : tablets) {
      ServerInfo best =
          Collections.min(
              servers,
              Comparator.comparing((ServerInfo server) -> !server.host().equals(tablet.lastHost()))
                  .thenComparingInt(server -> shares.count(new Share(server, tablet.tableId())))
                  .thenComparingInt(totals::count));
      count(best, tablet);
      plan.computeIfAbsent(best, server -> new ArrayList<>()).add(tablet);
    }
    return plan;
  }

  private void count(ServerInfo server, TabletRecord tablet) {
    totals.add(server);
    shares.add(new Share(server, tablet.tableId()));
  }
}
