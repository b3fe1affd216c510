package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.metadata.TabletRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Chooses moves, and does no I/O itself. When it is done, the willing servers' counts differ by at
 * most one, for each table and for users' tablets in all. Where it has a choice, it moves the
 * tablet that gains the most local blocks, or loses the fewest.
 */
final class BalancePlan {
  /** The share of a tablet's bytes that are on a server's machine. */
  interface Locality {
    double of(TabletRecord tablet, ServerInfo server) throws IOException;
  }

  private final List<ServerInfo> servers;
  private final Locality locality;
  private final Map<Long, ListMultimap<ServerInfo, TabletRecord>> tables = new TreeMap<>();
  private final Multiset<ServerInfo> totals = HashMultiset.create();
  private final Map<TabletRecord, ServerInfo> targets = new LinkedHashMap<>();

  /** Each tablet has an owner. Those whose owner is not among {@code willing} have to leave. */
  BalancePlan(List<ServerInfo> willing, List<TabletRecord> tablets, Locality locality) {
    this.servers = willing;
    this.locality = locality;
    tablets.forEach(tablet -> add(tablet, requireNonNull(tablet.owner())));
  }

  /** Where each tablet that is to move goes. */
  Map<TabletRecord, ServerInfo> moves() {
    return Maps.filterEntries(targets, move -> !move.getValue().equals(move.getKey().owner()));
  }

  BalancePlan evenCounts() throws IOException {
    for (ListMultimap<ServerInfo, TabletRecord> table : tables.values()) {
      Comparator<ServerInfo> byShare =
          Comparator.comparingInt((ServerInfo server) -> table.get(server).size())
              .thenComparingInt(totals::count);
      for (ServerInfo holder : List.copyOf(table.keySet())) {
        while (!servers.contains(holder) && table.containsKey(holder)) {
          moveBest(table.get(holder), holder, Collections.min(servers, byShare));
        }
      }
      while (true) {
        ServerInfo most = Collections.max(servers, byShare);
        ServerInfo fewest = Collections.min(servers, byShare);
        if (table.get(most).size() - table.get(fewest).size() < 2) {
          break;
        }
        moveBest(table.get(most), most, fewest);
      }
    }
    evenTotals();
    return this;
  }

  /**
   * If the busiest server had over twice the requests of the idlest, and at least {@code floor},
   * has them exchange two tablets of one table. That leaves the counts even. The exchange must
   * close half the gap, so one hot tablet is not passed around.
   */
  BalancePlan evenLoad(ToLongFunction<TabletRecord> requests, long floor) {
    Map<ServerInfo, Long> loads = new HashMap<>();
    tables
        .values()
        .forEach(table ->
            table.forEach((server, t) -> loads.merge(server, requests.applyAsLong(t), Long::sum)));
    ToLongFunction<ServerInfo> load = server -> loads.getOrDefault(server, 0L);
    ServerInfo busiest = Collections.max(servers, Comparator.comparingLong(load));
    ServerInfo idlest = Collections.min(servers, Comparator.comparingLong(load));
    long gap = load.applyAsLong(busiest) - load.applyAsLong(idlest);
    if (load.applyAsLong(busiest) < floor || gap <= load.applyAsLong(idlest)) {
      return this;
    }
    List<TabletRecord> best = List.of();
    long bestGap = gap / 2 + 1;
    for (ListMultimap<ServerInfo, TabletRecord> table : tables.values()) {
      if (table.containsKey(idlest)) {
        TabletRecord cold = Collections.min(table.get(idlest), Comparator.comparingLong(requests));
        for (TabletRecord hot : table.get(busiest)) {
          long left = Math.abs(gap - 2 * (requests.applyAsLong(hot) - requests.applyAsLong(cold)));
          if (left < bestGap) {
            bestGap = left;
            best = List.of(hot, cold);
          }
        }
      }
    }
    if (!best.isEmpty()) {
      move(best.get(0), busiest, idlest);
      move(best.get(1), idlest, busiest);
    }
    return this;
  }

  /** Only from a table of which the giver has more, so that each table stays even. */
  private void evenTotals() throws IOException {
    while (true) {
      ServerInfo most = Collections.max(servers, Comparator.comparingInt(totals::count));
      ServerInfo fewest = Collections.min(servers, Comparator.comparingInt(totals::count));
      if (totals.count(most) - totals.count(fewest) < 2) {
        return;
      }
      List<TabletRecord> spare = new ArrayList<>();
      tables.forEach((id, table) -> {
        if (!MetadataRows.isSystem(id) && table.get(most).size() > table.get(fewest).size()) {
          spare.addAll(table.get(most));
        }
      });
      moveBest(spare, most, fewest);
    }
  }

  private void moveBest(List<TabletRecord> candidates, ServerInfo from, ServerInfo to)
      throws IOException {
    TabletRecord best = candidates.get(0);
    double bestGain = Double.NEGATIVE_INFINITY;
    for (TabletRecord tablet : candidates) {
      double gain = locality.of(tablet, to) - locality.of(tablet, from);
      if (gain > bestGain) {
        bestGain = gain;
        best = tablet;
      }
    }
    move(best, from, to);
  }

  private void move(TabletRecord tablet, ServerInfo from, ServerInfo to) {
    tableOf(tablet).remove(from, tablet);
    totals.remove(from, weightOf(tablet));
    add(tablet, to);
    targets.put(tablet, to);
  }

  private void add(TabletRecord tablet, ServerInfo server) {
    tableOf(tablet).put(server, tablet);
    totals.add(server, weightOf(tablet));
  }

  /** The root counts with METADATA: on one server, they would be recovered one after the other. */
  private ListMultimap<ServerInfo, TabletRecord> tableOf(TabletRecord tablet) {
    long tableId = Math.max(tablet.tableId(), MetadataRows.METADATA.id());
    return tables.computeIfAbsent(tableId, id -> ArrayListMultimap.create());
  }

  private static int weightOf(TabletRecord tablet) {
    return MetadataRows.isSystem(tablet.tableId()) ? 0 : 1;
  }
}
