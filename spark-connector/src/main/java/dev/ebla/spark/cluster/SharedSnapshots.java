package dev.ebla.spark.cluster;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableDescriptor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Gives all of a query's scans of one table, as in a self-join, the same snapshot. Spark builds a
 * query's scans on one thread before it plans any, so the first to be planned opens a snapshot for
 * them all.
 */
final class SharedSnapshots {
  private record Key(long thread, long table) {}

  private final ClusterConnection cluster;
  private final Map<Key, Claim> unopened = new ConcurrentHashMap<>();

  SharedSnapshots(ClusterConnection cluster) {
    this.cluster = cluster;
  }

  /** As {@link Version#claim}. */
  Supplier<Hold> claim(TableDescriptor table, RowSet rows, @Nullable Selection lookup) {
    Key key = new Key(Thread.currentThread().threadId(), table.id());
    while (true) {
      Claim claim = unopened.computeIfAbsent(key, unused -> new Claim(key, lookup));
      if (claim.widen(rows, lookup)) {
        return () -> claim.open(table.name());
      }
    }
  }

  private final class Claim {
    private final Key key;
    private RowSet rows = RowSet.NONE;
    private @Nullable Selection lookup;
    private @Nullable Hold hold;

    Claim(Key key, @Nullable Selection lookup) {
      this.key = key;
      this.lookup = lookup;
    }

    synchronized boolean widen(RowSet more, @Nullable Selection cells) {
      if (hold == null) {
        rows = rows.union(more);
        if (lookup != null && !lookup.equals(cells)) {
          lookup = cells == null ? null : Selection.ALL_VERSIONS;
        }
      }
      return hold == null;
    }

    synchronized Hold open(String table) {
      if (hold == null) {
        unopened.remove(key, this);
        Selection cells = lookup;
        Configuration conf = cluster.spark.hadoopConfiguration();
        hold =
            cells != null && Version.isLookup(rows)
                ? cluster.hold(() -> Snapshot.openFew(cluster.client, table, rows, cells, conf))
                : cluster.open(table, rows);
      }
      return hold;
    }
  }
}
