package dev.ebla.spark;

import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives all of a query's scans of one table, as in a self-join, the same snapshot. Spark builds a
 * query's scans on one thread before it plans any, so the first to be planned opens a snapshot for
 * them all.
 */
final class SharedSnapshots {
  private record Key(long thread, long table) {}

  private final Map<Key, Claim> unopened = new ConcurrentHashMap<>();

  /** A claim on a snapshot of at least {@code rows}, that is opened after this call. */
  Claim claim(ClusterConnection cluster, TableDescriptor table, RowSet rows) {
    Key key = new Key(Thread.currentThread().getId(), table.id());
    while (true) {
      Claim claim = unopened.computeIfAbsent(key, unused -> new Claim(key, cluster, table));
      if (claim.widen(rows)) {
        return claim;
      }
    }
  }

  final class Claim {
    private final Key key;
    private final ClusterConnection cluster;
    private final TableDescriptor table;
    private RowSet rows = RowSet.NONE;
    private ClusterConnection.@Nullable Hold hold;

    private Claim(Key key, ClusterConnection cluster, TableDescriptor table) {
      this.key = key;
      this.cluster = cluster;
      this.table = table;
    }

    private synchronized boolean widen(RowSet more) {
      if (hold == null) {
        rows = rows.union(more);
      }
      return hold == null;
    }

    synchronized ClusterConnection.Hold open() throws IOException {
      if (hold == null) {
        unopened.remove(key, this);
        hold = cluster.openSnapshot(table.name(), rows);
      }
      if (hold.snapshot().table().id() != table.id()) {
        throw new IOException(
            "table '" + table.name() + "' was dropped and created again; load it anew");
      }
      return hold;
    }
  }
}
