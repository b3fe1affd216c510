package dev.ebla.mapreduce;

import dev.ebla.batch.lease.Lease;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.model.codec.ByteReader;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.JobContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leases of a job's snapshots. Hadoop tells an input format nothing of a job's end, so they are
 * noted in the job's settings, which Hadoop stores after planning, for whoever does see the end.
 */
final class HeldSnapshots {
  private static final Logger LOG = LoggerFactory.getLogger(HeldSnapshots.class);

  private HeldSnapshots() {}

  static void add(JobContext job, List<Lease> leases) {
    if (job.getJobID() != null) {
      List<Lease> all = new ArrayList<>(of(job));
      all.addAll(leases);
      JobSettings.write(
          job.getConfiguration(),
          key(job),
          out -> {
            out.writeVarint(all.size());
            all.forEach(lease -> lease.writeTo(out));
          });
    }
  }

  /** It is safe to repeat, and never fails a job. */
  static void release(JobContext job) {
    List<Lease> leases = of(job);
    if (leases.isEmpty()) {
      return;
    }
    try (EblaClient client = EblaClient.connect(leases.get(0).cluster())) {
      leases.forEach(lease -> JobControl.of(client).releaseSnapshot(lease.id()));
    } catch (EblaException e) {
      LOG.warn("The snapshots of {} stay until their leases end", job.getJobID(), e);
    }
  }

  private static List<Lease> of(JobContext job) {
    if (job.getConfiguration().getRaw(key(job)) == null) {
      return List.of();
    }
    ByteReader in = JobSettings.read(job.getConfiguration(), key(job), EblaInputFormat.class);
    return in.readList(() -> Lease.readFrom(in, Clock.systemUTC()));
  }

  /** A job whose settings are a copy of another's must not release that one's snapshots. */
  private static String key(JobContext job) {
    return "ebla.input.leases." + job.getJobID();
  }
}
