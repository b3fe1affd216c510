package dev.ebla.mapreduce;

import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.functional.InvocationRaisingIOE;
import org.jspecify.annotations.Nullable;

/**
 * Why a job in this process has failed. Hadoop's local runner only logs that, so the job's mapper
 * and reducer are wrapped, and note what they throw.
 */
final class LocalFailures implements AutoCloseable {
  private static final String TOKEN = "ebla.watch.token";
  private static final String MAPPER = "ebla.watch.mapper";
  private static final String REDUCER = "ebla.watch.reducer";
  private static final Map<String, LocalFailures> WATCHED = new ConcurrentHashMap<>();

  private final String token = UUID.randomUUID().toString();
  private final AtomicReference<@Nullable Throwable> first = new AtomicReference<>();

  /** Watches a job that has not been submitted yet, if it is to run in this process. */
  LocalFailures(Job job) {
    Configuration conf = job.getConfiguration();
    if (!JobSettings.runsInThisProcess(conf)) {
      return;
    }
    conf.set(TOKEN, token);
    WATCHED.put(token, this);
    // Settings that are copied from an earlier job's are wrapped already.
    if (conf.get("mapred.mapper.class") == null && !TabletShuffle.wrapsMapper(conf)) {
      wrap(conf, MRJobConfig.MAP_CLASS_ATTR, MAPPER, Mapper.class, WatchedMapper.class);
    }
    if (conf.get(MRJobConfig.REDUCE_CLASS_ATTR) != null) {
      wrap(conf, MRJobConfig.REDUCE_CLASS_ATTR, REDUCER, Reducer.class, WatchedReducer.class);
    }
  }

  @Nullable Throwable first() {
    return first.get();
  }

  @Override
  public void close() {
    WATCHED.remove(token);
  }

  /** For the work that a format does outside the mapper and the reducer. */
  static void noting(JobContext context, InvocationRaisingIOE work) throws IOException {
    try {
      work.apply();
    } catch (Throwable e) {
      note(context, e);
      throw e;
    }
  }

  private static void note(JobContext context, Throwable failure) {
    LocalFailures watcher = WATCHED.get(context.getConfiguration().get(TOKEN, ""));
    if (watcher != null) {
      watcher.first.compareAndSet(null, failure);
    }
  }

  private static void wrap(
      Configuration conf, String key, String innerKey, Class<?> identity, Class<?> wrapper) {
    String inner = conf.get(key, identity.getName());
    if (!inner.equals(wrapper.getName())) {
      conf.set(innerKey, inner);
      conf.set(key, wrapper.getName());
    }
  }

  static final class WatchedMapper extends Mapper<Object, Object, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      try {
        JobSettings.<Mapper<Object, Object, Object, Object>>instance(context, MAPPER).run(context);
      } catch (Throwable e) {
        note(context, e);
        throw e;
      }
    }
  }

  static final class WatchedReducer extends Reducer<Object, Object, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      try {
        JobSettings.<Reducer<Object, Object, Object, Object>>instance(context, REDUCER)
            .run(context);
      } catch (Throwable e) {
        note(context, e);
        throw e;
      }
    }
  }
}
