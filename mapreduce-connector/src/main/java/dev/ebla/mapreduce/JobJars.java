package dev.ebla.mapreduce;

import com.google.common.io.Closer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Sends jars to a job's tasks, as {@code -libjars} does. The formats' builders send Ebla's. */
public final class JobJars {
  private static final String SENT = "tmpjars";

  /** A class of each jar that tasks need, where Ebla is not bundled in one. */
  private static final List<String> PARTS =
      List.of(
          "dev.ebla.batch.BulkLoad",
          "dev.ebla.client.EblaClient",
          "dev.ebla.model.Row",
          "dev.ebla.protocol.RequestCodec",
          "dev.ebla.storage.FileSystems",
          "com.github.benmanes.caffeine.cache.Cache",
          "com.github.luben.zstd.Zstd",
          "com.google.common.io.Closer",
          "com.google.common.util.concurrent.internal.InternalFutures",
          "com.google.protobuf.Message",
          "com.google.re2j.Pattern",
          "io.grpc.Channel",
          "io.grpc.internal.GrpcUtil",
          "io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder",
          "io.grpc.protobuf.ProtoUtils",
          "io.grpc.protobuf.lite.ProtoLiteUtils",
          "io.grpc.stub.ClientCalls",
          "io.grpc.util.ForwardingLoadBalancer",
          "io.perfmark.PerfMark",
          "it.unimi.dsi.fastutil.Hash",
          "net.jpountz.lz4.LZ4Factory");

  private JobJars() {}

  /** Sends the jars that hold these classes, once each. A job in this process needs none. */
  public static void send(Job job, Class<?>... classes) {
    Configuration conf = job.getConfiguration();
    if (JobSettings.runsInThisProcess(conf)) {
      return;
    }
    for (Class<?> type : classes) {
      String jar = placeOf(type);
      String name = jar.substring(jar.lastIndexOf('/'));
      Stream<String> sent =
          Stream.concat(Stream.ofNullable(job.getJar()), conf.getStringCollection(SENT).stream());
      if (jar.endsWith(".jar") && sent.noneMatch(other -> ("/" + other).endsWith(name))) {
        JobSettings.addOnce(conf, SENT, jar);
      }
    }
  }

  /** Sends Ebla, for a job that uses it through neither format. */
  public static void sendEbla(Job job) {
    Configuration conf = job.getConfiguration();
    send(job, JobJars.class);
    if (JobSettings.runsInThisProcess(conf)
        || placeOf(JobJars.class).equals(placeOf(Closer.class))) {
      return;
    }
    for (String part : PARTS) {
      try {
        send(job, Class.forName(part, false, JobJars.class.getClassLoader()));
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("the class path lacks " + part + ", which Ebla needs", e);
      }
    }
    // These are not relocated, and must win over Hadoop's older Guava and protobuf.
    if (!JobSettings.isChosen(conf, MRJobConfig.MAPREDUCE_JOB_CLASSLOADER)) {
      conf.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
    }
  }

  private static String placeOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().toString();
  }
}
