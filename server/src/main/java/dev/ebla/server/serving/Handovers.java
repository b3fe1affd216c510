package dev.ebla.server.serving;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.wire.MoveRequest;
import dev.ebla.protocol.wire.OpenRequest;
import dev.ebla.protocol.wire.SplitProposals;
import dev.ebla.protocol.wire.SplitTabletRequest;
import dev.ebla.protocol.wire.TabletControlGrpc;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.tablet.OwnedTablet;
import dev.ebla.server.tablet.TabletHost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Splits and moves. The server that lets rows go also sees to their next owner, so they are served
 * again even if the master dies meanwhile.
 */
final class Handovers {
  private static final Logger LOG = LoggerFactory.getLogger(Handovers.class);

  /** Opening a released tablet is one write to METADATA. */
  private static final int OPEN_SECONDS = 5;

  private record Verdict(long version, long limit) {}

  private final TabletHost host;
  private final Tablets tablets;
  private final Recovery recovery;
  private final AtomicInteger bequests = new AtomicInteger();

  /** The master asks often, and a tablet is looked at again only when its record has changed. */
  private final Map<OwnedTablet, Verdict> leftWhole = new ConcurrentHashMap<>();

  Handovers(TabletHost host, Tablets tablets, Recovery recovery) {
    this.host = host;
    this.tablets = tablets;
    this.recovery = recovery;
  }

  SplitProposals proposeSplits(long limit) {
    leftWhole.keySet().removeIf(OwnedTablet::isClosed);
    SplitProposals.Builder proposals = SplitProposals.newBuilder();
    for (OwnedTablet owned : tablets.all()) {
      TabletRecord record = owned.tablet().record();
      Verdict verdict = new Verdict(record.version(), limit);
      if (record.tableId() != MetadataRows.ROOT.id() && !verdict.equals(leftWhole.get(owned))) {
        List<Bytes> keys = splitKeys(owned, limit);
        if (keys.isEmpty()) {
          leftWhole.put(owned, verdict);
        } else {
          proposals
              .addSplitsBuilder()
              .setTablet(record.id())
              .addAllKeys(keys.stream().map(Packing::wrap).toList())
              .setKeepPieces(true);
        }
      }
    }
    return proposals.build();
  }

  void split(SplitTabletRequest request) throws IOException {
    OwnedTablet owned = tablets.named(request.getTablet());
    List<TabletRecord> pieces =
        owned.split(request.getKeysList().stream().map(Packing::bytes).toList());
    if (request.getKeepPieces()) {
      recovery.open(List.of(owned.tablet().table()), pieces);
    }
  }

  /** A claim is conditional, so taking the tablet back is safe whatever the target has done. */
  void move(MoveRequest request) throws IOException {
    OwnedTablet owned = tablets.named(request.getTablet());
    TableDescriptor table = owned.tablet().table();
    TabletRecord released = tablets.release(owned);
    try {
      offer(request.getTarget(), table, released);
    } catch (EblaException e) {
      recovery.open(List.of(table), List.of(released));
      throw e;
    }
  }

  /**
   * Releases a tablet of a server that is stopping, and gives it to the next of {@code heirs} that
   * takes it. Those that do not are taken out of the list.
   */
  void bequeath(OwnedTablet owned, List<String> heirs) throws IOException {
    TableDescriptor table = owned.tablet().table();
    TabletRecord released = tablets.release(owned);
    List<String> inTurn = new ArrayList<>(heirs);
    Collections.rotate(inTurn, bequests.incrementAndGet());
    for (String heir : inTurn) {
      try {
        offer(heir, table, released);
        return;
      } catch (EblaException e) {
        LOG.info("{} takes no tablets: {}", heir, e.getMessage());
        heirs.remove(heir);
      }
    }
  }

  private void offer(String server, TableDescriptor table, TabletRecord released) {
    OpenRequest request =
        OpenRequest.newBuilder()
            .addTables(Packing.packTable(table))
            .addTablets(Packing.pack(released::writeTo))
            .build();
    Failures.await(
        TabletControlGrpc.newFutureStub(host.node().connection().channel(server))
            .withDeadlineAfter(OPEN_SECONDS, TimeUnit.SECONDS)
            .open(request));
  }

  /** One tablet's unreadable file must not keep the others from splitting. */
  private static List<Bytes> splitKeys(OwnedTablet owned, long limit) {
    try {
      return owned.splitKeys(limit);
    } catch (IOException | EblaException e) {
      if (!owned.isClosed()) {
        LOG.warn("Cannot measure {}", owned.tablet().record(), e);
      }
      return List.of();
    }
  }
}
