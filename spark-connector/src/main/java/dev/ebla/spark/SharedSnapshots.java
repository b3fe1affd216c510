package dev.ebla.spark;

import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives all of a query's scans of one table, as in a self-join, the same snapshot. Spark builds
 * every scan before it plans any, so the first to be planned opens a snapshot for them all.
 */
final class SharedSnapshots {
  private final ClusterConnection cluster;
  private final TableDescriptor table;
  private @Nullable Claim unopened;

  SharedSnapshots(ClusterConnection cluster, TableDescriptor table) {
    this.cluster = cluster;
    this.table = table;
  }

  /** A claim on a snapshot of at least {@code rows}, that is opened after this call. */
  synchronized Claim claim(RowSet rows) {
    unopened = Objects.requireNonNullElseGet(unopened, Claim::new);
    unopened.rows = unopened.rows.union(rows);
    return unopened;
  }

  final class Claim {
    private RowSet rows = RowSet.NONE;
    private ClusterConnection.@Nullable Hold hold;

    ClusterConnection.Hold open() throws IOException {
      synchronized (SharedSnapshots.this) {
        if (hold == null) {
          hold = cluster.openSnapshot(table.name(), rows);
          unopened = null;
        }
        if (hold.snapshot().table().id() != table.id()) {
          throw new IOException(
              "table '" + table.name() + "' was dropped and created again; load it anew");
        }
        return hold;
      }
    }
  }
}
