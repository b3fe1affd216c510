package dev.ebla.mapreduce;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.util.Base64;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** How the formats' builders hand their settings to a job's tasks. */
final class JobSettings {
  private JobSettings() {}

  static void write(Configuration conf, String key, Consumer<ByteWriter> writer) {
    ByteWriter out = new ByteWriter();
    writer.accept(out);
    conf.set(key, Base64.getEncoder().encodeToString(out.toArray()));
  }

  static ByteReader read(Configuration conf, String key, Class<?> format) {
    String text = conf.getRaw(key);
    if (text == null) {
      throw new IllegalStateException(
          "call " + format.getSimpleName() + ".configure(job)…apply() before submitting the job");
    }
    return new ByteReader(Base64.getDecoder().decode(text));
  }

  static String required(@Nullable String value, String method) {
    if (value == null) {
      throw new IllegalStateException("call " + method + "(…) before apply()");
    }
    return value;
  }
}
