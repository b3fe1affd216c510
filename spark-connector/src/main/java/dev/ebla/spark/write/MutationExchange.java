package dev.ebla.spark.write;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.ebla.batch.load.Boundaries;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.KeyCodec;
import dev.ebla.model.tablet.Slice;
import dev.ebla.protocol.RequestCodec;
import dev.ebla.spark.cluster.HadoopSettings;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Mutations cross Spark's shuffle encoded, sorted by row and then by their place in the RDD. */
public final class MutationExchange extends Exchange<Tuple2<byte[], byte[]>> {
  private static final int SAMPLES = 256;

  private final HadoopSettings hadoop;
  private final boolean oneForEachRow;

  /**
   * @param oneForEachRow whether two mutations of one row fail the load
   */
  public MutationExchange(HadoopSettings hadoop, boolean oneForEachRow) {
    this.hadoop = hadoop;
    this.oneForEachRow = oneForEachRow;
  }

  public List<Slice> stageMutations(JavaRDD<RowMutation> mutations, Load load) {
    return stage(mutations.mapPartitionsWithIndex(MutationExchange::encode, false), load);
  }

  @Override
  List<Boundaries.Sample> sample(JavaRDD<Tuple2<byte[], byte[]>> data) {
    return Parcel.collect(data.mapPartitions(MutationExchange::sampleTask));
  }

  @Override
  List<Slice> shuffle(JavaRDD<Tuple2<byte[], byte[]>> data, LoadPlan plan, List<Bytes> starts) {
    return Parcel.collect(
        JavaPairRDD.fromJavaRDD(data)
            .repartitionAndSortWithinPartitions(
                new ByRange(starts), (Comparator<byte[]> & Serializable) Arrays::compareUnsigned)
            .values()
            .mapPartitions(new Tasks(plan.encode(), hadoop, oneForEachRow)::write));
  }

  private static Iterator<Tuple2<byte[], byte[]>> encode(
      int task, Iterator<RowMutation> mutations) {
    AtomicLong count = new AtomicLong();
    return Iterators.transform(
        mutations,
        mutation -> {
          ByteWriter key = sortKey(mutation.row()).writeFixed(task, Integer.BYTES);
          ByteWriter value = new ByteWriter();
          RequestCodec.writeMutation(value, mutation);
          return new Tuple2<>(
              key.writeFixed(count.getAndIncrement(), Long.BYTES).toArray(), value.toArray());
        });
  }

  /** Sorts as the row does, whatever follows it. */
  private static ByteWriter sortKey(Bytes row) {
    ByteWriter key = new ByteWriter();
    KeyCodec.writeString(key, row.sharedArray(), 0, row.size());
    return key;
  }

  private static RowMutation decode(byte[] value) {
    return RequestCodec.readMutation(new ByteReader(value));
  }

  private static Iterator<Boundaries.Sample> sampleTask(Iterator<Tuple2<byte[], byte[]>> pairs) {
    List<byte[]> reservoir = new ArrayList<>();
    Random random = new Random(TaskContext.getPartitionId());
    long bytes = 0;
    for (long seen = 1; pairs.hasNext(); seen++) {
      Tuple2<byte[], byte[]> pair = pairs.next();
      bytes += pair._2().length;
      long place = random.nextLong(seen);
      if (seen <= SAMPLES) {
        reservoir.add(pair._1());
      } else if (place < SAMPLES) {
        reservoir.set((int) place, pair._1());
      }
    }
    List<Boundaries.Sample> samples = new ArrayList<>();
    for (byte[] key : reservoir) {
      ByteWriter row = new ByteWriter();
      KeyCodec.readString(new ByteReader(key), row);
      samples.add(new Boundaries.Sample(row.toBytes(), bytes / reservoir.size()));
    }
    return samples.iterator();
  }

  private static final class ByRange extends Partitioner {
    private static final long serialVersionUID = 1;

    private final ImmutableList<Bytes> starts;

    ByRange(List<Bytes> rows) {
      starts = rows.stream().map(row -> sortKey(row).toBytes()).collect(toImmutableList());
    }

    @Override
    public int numPartitions() {
      return starts.size();
    }

    @Override
    public int getPartition(Object key) {
      return Boundaries.partOf(starts, Bytes.wrap((byte[]) key));
    }
  }

  private record Tasks(byte[] encodedPlan, HadoopSettings hadoop, boolean oneForEachRow)
      implements Serializable {
    Iterator<Slice> write(Iterator<byte[]> values) throws IOException {
      LoadPlan plan = LoadPlan.decode(encodedPlan);
      DistinctKeys keys = new DistinctKeys(plan.table().schema());
      try (MutationWriter writer =
          new MutationWriter(plan, hadoop.get(), MutationWriter.DEFAULT_MEMORY)) {
        while (values.hasNext()) {
          RowMutation mutation = decode(values.next());
          if (oneForEachRow) {
            keys.add(mutation.row());
          }
          writer.add(mutation);
        }
        return writer.finish().iterator();
      }
    }
  }
}
