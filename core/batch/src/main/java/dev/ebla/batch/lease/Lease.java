package dev.ebla.batch.lease;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.time.Clock;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task's hold on its job's snapshot or load. A young lease is left alone, so the tasks of a
 * short job never connect to the cluster.
 */
public final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final long RENEWAL_MILLIS = Duration.ofMinutes(10).toMillis();

  private final String cluster;
  private final String id;
  private final Clock clock;
  private volatile long renewedMillis;

  public Lease(String cluster, String id, Clock clock) {
    this(cluster, id, clock, clock.millis());
  }

  private Lease(String cluster, String id, Clock clock, long renewedMillis) {
    this.cluster = cluster;
    this.id = id;
    this.clock = clock;
    this.renewedMillis = renewedMillis;
  }

  /** For a snapshot that is read with no cluster. */
  public static Lease none() {
    return new Lease("", "", Clock.systemUTC());
  }

  public String cluster() {
    return cluster;
  }

  public String id() {
    return id;
  }

  public long nowMicros() {
    return clock.millis() * 1000;
  }

  /** Renews the lease if that is due. Fails if it is gone, but not if the master is merely away. */
  public void keep() {
    if (clock.millis() - renewedMillis < RENEWAL_MILLIS) {
      return;
    }
    try {
      renew();
    } catch (EblaException e) {
      if (e.code() == EblaException.Code.NOT_FOUND) {
        throw e;
      }
      LOG.warn("Could not renew lease {}", id, e);
    }
  }

  /** Fails if the lease is gone. */
  public void renew() {
    renewedMillis = clock.millis();
    if (cluster.isEmpty()) {
      return;
    }
    try (EblaClient client = EblaClient.connect(cluster)) {
      JobControl.of(client).renewSnapshot(id);
    }
  }

  public void writeTo(ByteWriter out) {
    out.writeString(cluster).writeString(id).writeVarint(renewedMillis);
  }

  public static Lease readFrom(ByteReader in, Clock clock) {
    return new Lease(in.readString(), in.readString(), clock, in.readVarint());
  }
}
