package dev.ebla.mapreduce;

import static java.util.Objects.requireNonNull;

import dev.ebla.batch.lease.Lease;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.EblaClient;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableDescriptor;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Where a job finds its snapshots. Exactly one of the two is not empty.
 *
 * @param cluster a running cluster
 * @param root the folder of a cluster, which need not be running, or of an export
 */
record Origin(String cluster, String root) {
  /** Opens snapshots, and lets them go when it is closed unless they are to be kept. */
  static final class Session implements AutoCloseable {
    private final @Nullable EblaClient client;
    private final String root;
    private final Configuration conf;
    private final List<Snapshot> opened = new ArrayList<>();

    private Session(Origin origin, Configuration conf) {
      this.client = origin.cluster().isEmpty() ? null : EblaClient.connect(origin.cluster());
      this.root = origin.root();
      this.conf = conf;
    }

    TableDescriptor describe(String table) {
      return requireNonNull(client).admin().describeTable(table);
    }

    Snapshot current(String table, RowSet rows) throws IOException {
      return track(Snapshot.open(requireNonNull(client), table, rows, conf));
    }

    Snapshot named(String name) throws IOException {
      return client == null
          ? Snapshot.openStored(URI.create(root), name, conf)
          : track(Snapshot.openNamed(client, name, conf));
    }

    /** Leaves the snapshots that have been opened to their leases, which are returned. */
    List<Lease> keep() {
      List<Lease> leases = opened.stream().map(Snapshot::lease).toList();
      opened.clear();
      return leases;
    }

    private Snapshot track(Snapshot snapshot) {
      opened.add(snapshot);
      return snapshot;
    }

    @Override
    public void close() {
      try (client) {
        opened.forEach(Snapshot::release);
      }
    }
  }

  Session open(Configuration conf) {
    return new Session(this, conf);
  }
}
