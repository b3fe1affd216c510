package dev.ebla.mapreduce;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** How the formats' builders hand their settings to a job's tasks. */
final class JobSettings {
  private static final int VERSION = 1;

  private JobSettings() {}

  static void write(Configuration conf, String key, Consumer<ByteWriter> writer) {
    ByteWriter out = new ByteWriter().writeByte(VERSION);
    writer.accept(out);
    conf.set(key, Base64.getEncoder().encodeToString(out.toArray()));
  }

  static ByteReader read(Configuration conf, String key, Class<?> format) {
    String text = conf.getRaw(key);
    if (text == null) {
      throw new IllegalStateException(
          "call " + format.getSimpleName() + ".configure(job)…apply() before submitting the job");
    }
    ByteReader in = new ByteReader(Base64.getDecoder().decode(text));
    in.expectVersion("the job's setting " + key, VERSION);
    return in;
  }

  static String required(@Nullable String value, String method) {
    if (value == null) {
      throw new IllegalStateException("call " + method + "(…) before apply()");
    }
    return value;
  }

  /** A new instance of the class that a setting names, such as the mapper inside a wrapper. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As unchecked as Hadoop's own.
  static <T> T instance(JobContext context, String key) {
    Configuration conf = context.getConfiguration();
    return (T) ReflectionUtils.newInstance(conf.getClass(key, Object.class), conf);
  }

  /** Whether anything but Hadoop's own defaults has set this. */
  static boolean isChosen(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources != null && !sources[sources.length - 1].equals("mapred-default.xml");
  }

  static boolean runsInThisProcess(Configuration conf) {
    return conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME)
        .equals(MRConfig.LOCAL_FRAMEWORK_NAME);
  }

  /** Gives tasks what either format needs: the shuffle's form of rows, and Ebla's classes. */
  static void equip(Job job) {
    Configuration conf = job.getConfiguration();
    addOnce(
        conf,
        CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY,
        RowSerialization.class.getName());
    JobJars.sendEbla(job);
  }

  static void addOnce(Configuration conf, String key, String item) {
    Set<String> items = new LinkedHashSet<>(conf.getTrimmedStringCollection(key));
    items.add(item);
    conf.setStrings(key, items.toArray(String[]::new));
  }
}
