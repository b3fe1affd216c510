package dev.ebla.bulkload.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.ebla.batch.load.RowBuffer;
import dev.ebla.bulkload.stage.Share;
import dev.ebla.bulkload.stage.Shuffle;
import dev.ebla.bulkload.stage.SortJob;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.bulkload.stage.Workplace;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Iterator;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** The mappers and the reducer of {@link MapReduceEngine}. Values are serialized objects. */
final class MapReduceTasks {
  private static final String SORT_JOB = "ebla.load.sort";

  /** How much of the input has been read. */
  enum Read {
    BYTES,
    RECORDS
  }

  private MapReduceTasks() {}

  static void store(SortJob job, Configuration conf) {
    conf.set(SORT_JOB, Base64.getEncoder().encodeToString(SerializationUtils.serialize(job)));
  }

  private static SortJob sortJob(TaskAttemptContext context) {
    return SerializationUtils.deserialize(
        Base64.getDecoder().decode(context.getConfiguration().get(SORT_JOB)));
  }

  /** In a container, the temporary folder is the task's own, on one of YARN's disks. */
  private static Workplace place(TaskAttemptContext context, boolean reads) {
    Counter bytesRead = context.getCounter(Read.BYTES);
    Counter recordsRead = context.getCounter(Read.RECORDS);
    return new Workplace(
        context.getConfiguration(),
        Path.of(System.getProperty("java.io.tmpdir")),
        Math.min(RowBuffer.DEFAULT_MEMORY, Workplace.memoryFor(1)),
        (bytes, records) -> {
          context.progress();
          bytesRead.increment(reads ? bytes : 0);
          recordsRead.increment(reads ? records : 0);
        });
  }

  private static BytesWritable pack(Serializable value) {
    return new BytesWritable(SerializationUtils.serialize(value));
  }

  private static <T> T unpack(BytesWritable value, Class<T> type) {
    return type.cast(SerializationUtils.deserialize(value.copyBytes()));
  }

  /** Runs a {@link Task}. */
  static final class Runner extends Mapper<IntWritable, BytesWritable, IntWritable, BytesWritable> {
    @Override
    protected void map(
        IntWritable number,
        BytesWritable value,
        Mapper<IntWritable, BytesWritable, IntWritable, BytesWritable>.Context context)
        throws IOException, InterruptedException {
      Task<?> task = unpack(value, Task.class);
      context.write(number, pack(task.run(place(context, true))));
    }
  }

  /** Sorts a share. A partition's number is also its reducer's. */
  static final class Sender extends Mapper<IntWritable, BytesWritable, IntWritable, BytesWritable> {
    @Override
    protected void map(
        IntWritable number,
        BytesWritable share,
        Mapper<IntWritable, BytesWritable, IntWritable, BytesWritable>.Context context)
        throws IOException, InterruptedException {
      try (Shuffle.Sender messages =
          new Shuffle.Sender(sortJob(context), unpack(share, Share.class), place(context, true))) {
        while (messages.hasNext()) {
          Shuffle.Message message = requireNonNull(messages.next());
          context.write(new IntWritable(message.partition()), pack(message));
        }
      }
    }
  }

  /** Stages a partition. */
  static final class Receiver
      extends Reducer<IntWritable, BytesWritable, IntWritable, BytesWritable> {
    @Override
    protected void reduce(
        IntWritable partition,
        Iterable<BytesWritable> values,
        Reducer<IntWritable, BytesWritable, IntWritable, BytesWritable>.Context context)
        throws IOException, InterruptedException {
      Iterator<Shuffle.Message> messages =
          Iterators.transform(values.iterator(), value -> unpack(value, Shuffle.Message.class));
      context.write(
          partition, pack(Shuffle.receive(sortJob(context), messages, place(context, false))));
    }
  }
}
