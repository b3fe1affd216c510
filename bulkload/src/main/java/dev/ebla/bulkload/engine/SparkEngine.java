package dev.ebla.bulkload.engine;

import dev.ebla.batch.load.RowBuffer;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.bulkload.stage.Share;
import dev.ebla.bulkload.stage.Shuffle;
import dev.ebla.bulkload.stage.Sort;
import dev.ebla.bulkload.stage.SortJob;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.bulkload.stage.Workplace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** Runs a load as Spark jobs. Sorted runs of columns cross Spark's shuffle, never single rows. */
public final class SparkEngine implements Engine {
  private static final long POLL_MILLIS = 200;

  private final JavaSparkContext spark;

  public SparkEngine(SparkSession session) {
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  /** What the executors need, and what they tell. */
  private record Site(
      Broadcast<SerializableConfiguration> conf, LongAccumulator bytes, LongAccumulator records)
      implements Serializable {
    Workplace place(boolean metered) {
      return new Workplace(
          conf.value().value(),
          Path.of(SparkFiles.getRootDirectory()),
          Math.min(RowBuffer.DEFAULT_MEMORY, Workplace.memoryFor(1)),
          (moreBytes, moreRecords) -> {
            TaskContext.get().killTaskIfInterrupted();
            if (metered) {
              bytes.add(moreBytes);
              records.add(moreRecords);
            }
          });
    }

    Iterator<Shuffle.Message> send(SortJob job, Share share) {
      Shuffle.Sender sender = new Shuffle.Sender(job, share, place(true));
      TaskCompletionListener closing = task -> IOUtils.closeStream(sender);
      TaskContext.get().addTaskCompletionListener(closing);
      return sender;
    }
  }

  @Override
  public int parallelism() {
    return spark.defaultParallelism();
  }

  @Override
  public <R extends Serializable> List<R> run(List<Task<R>> tasks, Configuration conf, Meter meter)
      throws IOException {
    Site site = site(conf);
    return collect(
        spread(tasks).map(task -> pack(SparkEngine.<Task<R>>unpack(task).run(site.place(true)))),
        site,
        meter);
  }

  @Override
  public Outcome sort(Sort sort, Configuration conf, Stages stages) throws IOException {
    Meter meter = stages.begin("sorting", Share.bytesOf(sort.shares()));
    SortJob job =
        sort.partition(run(sort.samplers(), conf, meter), parallelism(), Integer.MAX_VALUE);
    Site site = site(conf);
    JavaRDD<byte[]> outcomes =
        spread(sort.shares())
            .flatMap(share -> site.send(job, unpack(share)))
            .mapToPair(message -> new Tuple2<>(message.partition(), pack(message)))
            .partitionBy(new HashPartitioner(job.starts().size()))
            .values()
            .map(SparkEngine::<Shuffle.Message>unpack)
            .mapPartitions(messages ->
                List.of(pack(Shuffle.receive(job, messages, site.place(false)))).iterator());
    return Outcome.sum(collect(outcomes, site, meter));
  }

  private JavaRDD<byte[]> spread(List<? extends Serializable> inputs) {
    return spark.parallelize(
        inputs.stream().map(SparkEngine::pack).toList(), Math.max(1, inputs.size()));
  }

  /** Spark gets only bytes, since the session's serializer may be Kryo, which refuses records. */
  private static byte[] pack(Serializable value) {
    return SerializationUtils.serialize(value);
  }

  /** Read here, because a library of Spark's would not see the classes of a job's jars. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T> T unpack(byte[] packed) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(packed))) {
      return (T) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("the executors lack a jar of the loader", e);
    }
  }

  private Site site(Configuration conf) {
    return new Site(
        spark.broadcast(new SerializableConfiguration(conf)),
        spark.sc().longAccumulator(),
        spark.sc().longAccumulator());
  }

  private static <R> List<R> collect(JavaRDD<byte[]> results, Site site, Meter meter)
      throws IOException {
    JavaFutureAction<List<byte[]>> future = results.collectAsync();
    Totals totals = new Totals(meter);
    try {
      while (true) {
        try {
          List<R> unpacked = new ArrayList<>();
          for (byte[] result : future.get(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            unpacked.add(unpack(result));
          }
          return unpacked;
        } catch (TimeoutException stillRunning) {
          totals.reach(site.bytes().sum(), site.records().sum());
        }
      }
    } catch (InterruptedException e) {
      future.cancel(true);
      throw JobFailures.interrupted();
    } catch (ExecutionException e) {
      throw JobFailures.of(e);
    } finally {
      totals.reach(site.bytes().sum(), site.records().sum());
      site.conf().unpersist(false);
    }
  }
}
