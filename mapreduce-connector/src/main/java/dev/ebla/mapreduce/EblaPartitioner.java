package dev.ebla.mapreduce;

import dev.ebla.model.Bytes;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;

/**
 * Sends all of a tablet's rows to one reducer, so that a job adds one layer to each tablet. Keys
 * are row keys, as {@link BytesWritable} or {@link Text}. {@link
 * EblaOutputFormat.Builder#partitionByTablet} sets it up.
 */
public final class EblaPartitioner extends Partitioner<BinaryComparable, Object>
    implements Configurable {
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
  public int getPartition(BinaryComparable key, Object value, int reducers) {
    return tablets.reducerOf(Bytes.copyOf(key.getBytes(), 0, key.getLength()), reducers);
  }
}
