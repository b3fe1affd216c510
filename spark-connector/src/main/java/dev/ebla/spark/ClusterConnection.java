package dev.ebla.spark;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.model.RowSet;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A driver's one connection to a cluster, and the snapshots that its queries hold. */
final class ClusterConnection extends SparkListener {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterConnection.class);
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Map<Key, ClusterConnection> OPEN = new ConcurrentHashMap<>();

  private record Key(SparkContext spark, String address) {}

  /** Spark never closes a scan, so a snapshot is released once no plan refers to its hold. */
  record Hold(Snapshot snapshot) {}

  final SharedSnapshots snapshots = new SharedSnapshots();
  final EblaClient client;
  final JavaSparkContext spark;
  final Broadcast<SerializableConfiguration> hadoopConf;

  private final Key key;
  private final Set<Snapshot> held = ConcurrentHashMap.newKeySet();

  private ClusterConnection(Key key) {
    this.key = key;
    client = EblaClient.connect(key.address());
    spark = JavaSparkContext.fromSparkContext(key.spark());
    hadoopConf = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
  }

  static ClusterConnection to(String address) {
    return OPEN.computeIfAbsent(
        new Key(SparkSession.active().sparkContext(), address),
        key -> {
          ClusterConnection connection = new ClusterConnection(key);
          key.spark().addSparkListener(connection);
          return connection;
        });
  }

  Hold openSnapshot(String table, RowSet rows) throws IOException {
    Snapshot snapshot = Snapshot.open(client, table, rows, spark.hadoopConfiguration());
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

  private boolean release(Snapshot snapshot) {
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
