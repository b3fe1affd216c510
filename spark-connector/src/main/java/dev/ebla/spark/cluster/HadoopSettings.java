package dev.ebla.spark.cluster;

import dev.ebla.batch.read.Served;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Spark's Hadoop settings, as tasks get them.
 *
 * @param served whether tasks read through the tablet servers even where they may read the files
 */
public record HadoopSettings(Broadcast<SerializableConfiguration> broadcast, boolean served)
    implements Serializable {
  public static HadoopSettings of(JavaSparkContext spark) {
    return new HadoopSettings(
        spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration())), false);
  }

  public HadoopSettings withServed(boolean wanted) {
    return new HadoopSettings(broadcast, wanted);
  }

  public Configuration get() {
    if (!served) {
      return broadcast.value().value();
    }
    Configuration own = new Configuration(broadcast.value().value());
    own.setBoolean(Served.SETTING, true);
    return own;
  }
}
