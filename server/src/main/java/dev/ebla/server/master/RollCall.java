package dev.ebla.server.master;

import com.google.common.collect.Maps;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.Holdings;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.ServerList;
import dev.ebla.protocol.wire.ServerSummary;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.protocol.wire.TabletLoad;
import dev.ebla.server.metadata.TabletRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks the live servers for their tablets, and holds the answers against METADATA. */
final class RollCall {
  private final MasterState master;

  RollCall(MasterState master) {
    this.master = master;
  }

  /** By server id, for those that answer. */
  Map<String, Holdings> holdings() {
    Map<String, Holdings> byServer = new HashMap<>();
    new TabletCalls(master)
        .survey(server -> server.listTablets(Nothing.getDefaultInstance()))
        .forEach(held -> byServer.put(held.getServerId(), held));
    return byServer;
  }

  /**
   * The tablets that METADATA gives to a live server that does not have them. Nothing else would
   * ever reassign those. A first sighting may be a move, so it counts only if the server denies it
   * again while the record stays the same.
   */
  List<TabletRecord> mislaid() {
    List<TabletRecord> suspects = denied(holdings(), master.liveTablets());
    if (!suspects.isEmpty()) {
      suspects = denied(holdings(), suspects);
      suspects.retainAll(Set.copyOf(master.liveTablets()));
    }
    return suspects;
  }

  ServerList servers() {
    Map<String, Holdings> holdings = holdings();
    Set<String> drained = master.node().members().drained();
    ServerList.Builder list = ServerList.newBuilder();
    for (ServerInfo server : master.node().members().liveServers().values()) {
      ServerSummary.Builder summary = list.addServersBuilder().setAddress(server.address());
      Holdings held = holdings.get(server.id());
      if (held == null) {
        summary.setState(ServerSummary.State.SILENT);
      } else {
        List<TabletLoad> users =
            held.getTabletsList().stream()
                .filter(one -> !MetadataRows.isSystem(one.getTablet().getTableId()))
                .toList();
        summary
            .setState(
                drained.contains(server.id())
                    ? ServerSummary.State.DRAINED
                    : ServerSummary.State.SERVING)
            .setTablets(users.size())
            .setRequests(users.stream().mapToLong(TabletLoad::getRequests).sum())
            .setMemtableBytes(held.getMemtableBytes());
      }
    }
    return list.build();
  }

  private static List<TabletRecord> denied(
      Map<String, Holdings> holdings, List<TabletRecord> tablets) {
    Set<String> settled = Maps.filterValues(holdings, held -> !held.getOpening()).keySet();
    Set<TabletId> served =
        holdings.values().stream()
            .flatMap(held -> held.getTabletsList().stream())
            .map(TabletLoad::getTablet)
            .collect(Collectors.toSet());
    List<TabletRecord> denied = new ArrayList<>(tablets);
    denied.removeIf(tablet -> !tablet.isServedBy(settled) || served.contains(tablet.id()));
    return denied;
  }
}
