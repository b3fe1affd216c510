package dev.ebla.server.master;

import dev.ebla.client.EblaException;
import dev.ebla.client.internal.Failures;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.LogSortingGrpc;
import dev.ebla.protocol.wire.Nothing;
import dev.ebla.protocol.wire.SortRequest;
import dev.ebla.server.metadata.TabletRecord;
import dev.ebla.server.node.Folders;
import dev.ebla.storage.commitlog.FencedLog;
import dev.ebla.storage.commitlog.LogSegment;
import dev.ebla.storage.commitlog.SortedLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the segments of fenced logs sorted, in parallel on the live servers. A failure here is not
 * final: a server that opens a tablet sorts what is still unsorted, and reports any damage.
 */
final class LogSorter {
  private static final Logger LOG = LoggerFactory.getLogger(LogSorter.class);
  private static final int SECONDS_PER_SEGMENT = 20;

  private final MasterState master;

  LogSorter(MasterState master) {
    this.master = master;
  }

  /** Returns when every segment that these tablets need is sorted, or has been tried. */
  void sortFor(List<TabletRecord> tablets, List<ServerInfo> servers) {
    Map<String, Long> floors = new HashMap<>();
    for (TabletRecord tablet : tablets) {
      ServerInfo dead = tablet.owner();
      if (dead != null) {
        floors.merge(dead.id(), tablet.floor(), Math::min);
      }
    }
    sort(floors, segment -> true, servers);
  }

  /** For the time in which HDFS closes a log's last file. */
  void sortAllButLast(ServerInfo dead, List<ServerInfo> servers) {
    sort(Map.of(dead.id(), 0L), segment -> !segment.isLast(), servers);
  }

  private void sort(
      Map<String, Long> floors, Predicate<LogSegment> chosen, List<ServerInfo> servers) {
    List<Future<Nothing>> replies = new ArrayList<>();
    for (Map.Entry<String, Long> log : floors.entrySet()) {
      for (LogSegment segment : unsorted(log.getKey(), log.getValue(), chosen)) {
        int turn = replies.size();
        ServerInfo server = servers.get(turn % servers.size());
        SortRequest request =
            SortRequest.newBuilder()
                .setDeadServerId(log.getKey())
                .setFirstRecord(segment.first())
                .build();
        replies.add(
            LogSortingGrpc.newFutureStub(master.node().connection().channel(server.address()))
                .withDeadlineAfter(
                    SECONDS_PER_SEGMENT * (1L + turn / servers.size()), TimeUnit.SECONDS)
                .sort(request));
      }
    }
    for (Future<Nothing> reply : replies) {
      try {
        Failures.await(reply);
      } catch (EblaException e) {
        LOG.warn("A segment of a log is still unsorted: {}", e.getMessage());
      }
    }
  }

  private List<LogSegment> unsorted(String serverId, long floor, Predicate<LogSegment> chosen) {
    Folders folders = master.folders();
    List<LogSegment> unsorted = new ArrayList<>();
    try {
      for (LogSegment segment :
          FencedLog.list(folders.fs(), folders.fencedLog(serverId)).above(floor)) {
        if (chosen.test(segment) && !SortedLog.isSorted(folders.fs(), segment)) {
          unsorted.add(segment);
        }
      }
    } catch (IOException e) {
      LOG.warn("Cannot sort a log: {}", e.getMessage());
    }
    return unsorted;
  }
}
