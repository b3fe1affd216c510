package dev.ebla.spark.write;

import dev.ebla.batch.load.Boundaries;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.model.Bytes;
import dev.ebla.model.tablet.Slice;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;

/** Brings a load's rows together by key range, and stages them as SSTables. */
abstract class Exchange<T> {
  /** Evenly spaced keys of all the data. */
  abstract List<Boundaries.Sample> sample(JavaRDD<T> data);

  /**
   * Only the attempts whose results Spark accepts are in the list.
   *
   * @param starts each partition's first key
   */
  abstract List<Slice> shuffle(JavaRDD<T> data, LoadPlan plan, List<Bytes> starts);

  final List<Slice> stage(JavaRDD<T> data, Load load) {
    int cores = data.context().defaultParallelism();
    List<Bytes> tablets = load.plan().starts();
    if (tablets.size() > 1 && tablets.size() >= cores) {
      return shuffle(data, load.plan(), tablets);
    }
    // Too few tablets to keep the cores busy. The data is kept, so that the query runs only once.
    data.persist(StorageLevel.MEMORY_AND_DISK());
    try {
      List<Bytes> keys = Boundaries.choose(sample(data), cores);
      load.offerSplits(keys);
      return shuffle(
          data,
          load.plan(),
          Stream.concat(tablets.stream(), keys.stream()).sorted().distinct().toList());
    } finally {
      data.unpersist(false);
    }
  }
}
