package dev.ebla.spark.cluster;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.model.RowSet;
import java.lang.ref.Cleaner;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A driver's one connection to a cluster, and the snapshots that its queries hold. */
public final class ClusterConnection extends SparkListener {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterConnection.class);
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Map<Key, ClusterConnection> OPEN = new ConcurrentHashMap<>();

  private record Key(SparkContext spark, String address) {}

  public final EblaClient client;
  public final JavaSparkContext spark;
  public final HadoopSettings hadoop;

  final SharedSnapshots snapshots = new SharedSnapshots(this);

  private final Key key;
  private final Set<Snapshot> held = ConcurrentHashMap.newKeySet();

  private ClusterConnection(Key key) {
    this.key = key;
    client = EblaClient.connect(key.address());
    spark = JavaSparkContext.fromSparkContext(key.spark());
    hadoop = HadoopSettings.of(spark);
  }

  public static ClusterConnection to(String address) {
    return to(SparkSession.active().sparkContext(), address);
  }

  public static ClusterConnection to(SparkContext spark, String address) {
    return OPEN.computeIfAbsent(
        new Key(spark, address),
        key -> {
          ClusterConnection connection = new ClusterConnection(key);
          spark.addSparkListener(connection);
          return connection;
        });
  }

  public Hold open(String table, RowSet rows) {
    return hold(() -> Snapshot.open(client, table, rows, spark.hadoopConfiguration()));
  }

  public Hold openNamed(String snapshot) {
    return hold(() -> Snapshot.openNamed(client, snapshot, spark.hadoopConfiguration()));
  }

  /** Looks at a snapshot of its own, which is released at once. */
  public <T> T inspect(String table, RowSet rows, Function<Snapshot, T> look) {
    Snapshot snapshot = open(table, rows).snapshot();
    try {
      return look.apply(snapshot);
    } finally {
      release(snapshot);
    }
  }

  Hold hold(Unchecked<Snapshot> opener) {
    Snapshot snapshot = Unchecked.call(opener);
    held.add(snapshot);
    Hold hold = new Hold(snapshot);
    CLEANER.register(hold, () -> release(snapshot));
    return hold;
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd end) {
    OPEN.remove(key);
    boolean reachable = true;
    for (Snapshot snapshot : held) {
      reachable = reachable && release(snapshot);
    }
    held.clear();
    client.close();
  }

  /** Returns false if the cluster could not be told. */
  public boolean release(Snapshot snapshot) {
    try {
      if (held.remove(snapshot)) {
        snapshot.release();
      }
      return true;
    } catch (EblaException e) {
      LOG.warn("A snapshot of {} stays until its lease ends", snapshot.table().name(), e);
      return false;
    }
  }
}
