package dev.ebla.server.master;

import static java.util.Objects.requireNonNull;

import dev.ebla.protocol.wire.Size;
import dev.ebla.protocol.wire.SplitProposals;
import dev.ebla.protocol.wire.SplitTabletRequest;
import dev.ebla.protocol.wire.TabletId;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Rpc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Splits the tablets that have grown too large. Their servers choose the keys and do the work; the
 * master's part is to have that happen in the table's turn.
 */
final class Splitter {
  private static final Logger LOG = LoggerFactory.getLogger(Splitter.class);

  private final MasterState master;
  private final Runnable afterSplits;

  Splitter(MasterState master, Runnable afterSplits) {
    this.master = master;
    this.afterSplits = afterSplits;
  }

  synchronized void splitLargeTablets() throws InterruptedException {
    Size limit = Size.newBuilder().setBytes(master.limits().splitBytes()).build();
    Map<TabletId, SplitTabletRequest> proposals = new HashMap<>();
    for (SplitProposals reply :
        new TabletCalls(master).survey(server -> server.proposeSplits(limit))) {
      reply.getSplitsList().forEach(split -> proposals.put(split.getTablet(), split));
    }
    Janitor.runAll(
        proposals.keySet().stream()
            .map(TabletId::getTableId)
            .distinct()
            .sorted()
            .<Rpc.Action>map(table -> () -> master.inTurn(table, () -> split(table, proposals)))
            .toList());
  }

  /** A proposal for a tablet that has since changed its range is passed over. */
  private boolean split(long tableId, Map<TabletId, SplitTabletRequest> proposals) {
    if (!master.isLive(tableId)) {
      return false;
    }
    TabletCalls calls = new TabletCalls(master);
    List<TabletRecord> large =
        calls.servedNow(tableId, tablet -> proposals.containsKey(tablet.id()));
    large.forEach(tablet -> LOG.info("Splitting {}", tablet));
    try {
      calls.once(large, (server, id, tablet) -> server.split(requireNonNull(proposals.get(id))));
    } finally {
      afterSplits.run();
    }
    return true;
  }
}
