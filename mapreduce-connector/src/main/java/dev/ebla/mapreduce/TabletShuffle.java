package dev.ebla.mapreduce;

import dev.ebla.model.RowMutation;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle of a job whose mappers write mutations and which has no reducer of its own. Each
 * mutation goes to its tablet's reducer under the key (map task, position), so that it arrives in
 * the order in which a job without reducers would apply it. The output format sorts by row.
 */
final class TabletShuffle {
  private static final String MAPPER = "ebla.shuffle.mapper";
  private static final int POSITION_BITS = 40;

  private TabletShuffle() {}

  static boolean wrapsMapper(Configuration conf) {
    return Numbering.class.getName().equals(conf.get(MRJobConfig.MAP_CLASS_ATTR));
  }

  /** Whether the job has reduce tasks, but has left all about them to Hadoop's defaults. */
  static boolean suits(Job job) {
    Configuration conf = job.getConfiguration();
    String partitioner = conf.get(MRJobConfig.PARTITIONER_CLASS_ATTR, ByTablet.class.getName());
    return job.getNumReduceTasks() > 0
        && List.of(ByTablet.class.getName(), EblaPartitioner.class.getName()).contains(partitioner)
        && Stream.of(
                MRJobConfig.REDUCE_CLASS_ATTR,
                MRJobConfig.COMBINE_CLASS_ATTR,
                MRJobConfig.KEY_COMPARATOR,
                MRJobConfig.GROUP_COMPARATOR_CLASS)
            .allMatch(key -> conf.get(key) == null);
  }

  static void install(Job job) {
    Configuration conf = job.getConfiguration();
    if (!wrapsMapper(conf)) {
      conf.set(MAPPER, conf.get(MRJobConfig.MAP_CLASS_ATTR, Mapper.class.getName()));
      job.setMapperClass(Numbering.class);
    }
    job.setMapOutputKeyClass(LongWritable.class);
    job.setMapOutputValueClass(RowMutation.class);
    job.setPartitionerClass(ByTablet.class);
    TabletStarts.of(conf).offerReducers(job);
  }

  static final class Numbering extends Mapper<Object, Object, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      long task = context.getTaskAttemptID().getTaskID().getId();
      LongWritable number = new LongWritable(task << POSITION_BITS);
      JobSettings.<Mapper<Object, Object, Object, Object>>instance(context, MAPPER)
          .run(
              new WrappedMapper<Object, Object, Object, Object>().new Context(context) {
                @Override
                public void write(@Nullable Object ignored, Object value)
                    throws IOException, InterruptedException {
                  context.write(number, LoadWriter.loadable(value));
                  number.set(number.get() + 1);
                }
              });
    }
  }

  static final class ByTablet extends Partitioner<Object, RowMutation> implements Configurable {
    private Configuration conf = new Configuration(false);
    private TabletStarts tablets = TabletStarts.ONE;

    @Override
    public void setConf(Configuration settings) {
      conf = settings;
      tablets = TabletStarts.of(settings);
    }

    @Override
    public Configuration getConf() {
      return conf;
    }

    @Override
    public int getPartition(Object key, RowMutation mutation, int reducers) {
      return tablets.reducerOf(mutation.row(), reducers);
    }
  }
}
