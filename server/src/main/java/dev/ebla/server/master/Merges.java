package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.RowRange;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.AbsorbRequest;
import dev.ebla.protocol.wire.Size;
import dev.ebla.server.metadata.TabletRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Joins adjacent tablets. A merge only ever rolls forward: the front tablets surrender, the one
 * behind them absorbs their slices in one write, and their records are removed. The assigner
 * finishes whatever has surrendered, so a merge that is cut short needs no undoing.
 */
final class Merges {
  private final MasterState master;
  private final TabletCalls calls;

  Merges(MasterState master) {
    this.master = master;
    this.calls = new TabletCalls(master);
  }

  /** The results are at most half the size at which they would split again. */
  void merge(long tableId) throws IOException, InterruptedException {
    master.inTurn(tableId, () -> TabletCalls.patiently(() -> tryMerge(tableId)));
  }

  /** Completes the merges of the tablets that have surrendered. It needs no turn. */
  void finish(long tableId) {
    List<TabletRecord> tablets = master.metadata().tabletsOf(tableId);
    Set<TabletRecord> absorbed = Set.copyOf(absorbed(tablets));
    Map<TabletRecord, List<ByteString>> fronts = new HashMap<>();
    List<ByteString> front = new ArrayList<>();
    for (TabletRecord tablet : tablets) {
      if (tablet.surrendered()) {
        if (!absorbed.contains(tablet)) {
          front.add(Packing.pack(tablet::writeTo));
        }
      } else if (!front.isEmpty()) {
        if (tablet.owner() == null) {
          throw Failures.unavailable(tablet + " has no server");
        }
        fronts.put(tablet, front);
        front = new ArrayList<>();
      }
    }
    calls.once(
        List.copyOf(fronts.keySet()),
        (server, id, tablet) ->
            server.absorb(
                AbsorbRequest.newBuilder()
                    .setTablet(id)
                    .addAllSurrendered(requireNonNull(fronts.get(tablet)))
                    .build()));
    master.metadata().removeAbsorbed(absorbed(master.metadata().tabletsOf(tableId)));
  }

  /** Of a table's records, the surrendered ones whose rows a later one has taken in. */
  static List<TabletRecord> absorbed(List<TabletRecord> tablets) {
    List<TabletRecord> absorbed = new ArrayList<>();
    RowRange behind = null;
    for (TabletRecord tablet : Lists.reverse(tablets)) {
      if (behind != null && tablet.surrendered() && behind.overlaps(tablet.range())) {
        absorbed.add(tablet);
      } else {
        behind = tablet.range();
      }
    }
    return absorbed;
  }

  private boolean tryMerge(long tableId) {
    master.catalog().requireLive(tableId);
    finish(tableId);
    List<TabletRecord> fronts = new ArrayList<>();
    TabletRecord previous = null;
    long bytes = 0;
    for (TabletCalls.Answer<Size> one :
        calls.once(calls.servedNow(tableId, all -> true), (server, id, t) -> server.measure(id))) {
      bytes += one.reply().getBytes();
      if (previous != null && bytes <= master.limits().splitBytes() / 2) {
        fronts.add(previous);
      } else {
        bytes = one.reply().getBytes();
      }
      previous = one.tablet();
    }
    calls.once(fronts, (server, id, tablet) -> server.surrender(id));
    finish(tableId);
    return true;
  }
}
