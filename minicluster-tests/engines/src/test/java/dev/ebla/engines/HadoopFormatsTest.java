package dev.ebla.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.mapreduce.EblaCounter;
import dev.ebla.mapreduce.EblaInputFormat;
import dev.ebla.mapreduce.EblaJobs;
import dev.ebla.mapreduce.EblaOutputFormat;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.testkit.EblaExtension;
import dev.ebla.testkit.MiniHdfs;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.net.ScriptBasedMapping;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Tuple2;

/** The MapReduce formats where more than the local runner is needed: in Spark, and on HDFS. */
class HadoopFormatsTest {
  @RegisterExtension static EblaExtension ebla = EblaExtension.onHdfs(1);

  static final class Copy extends Mapper<BytesWritable, Row, BytesWritable, RowMutation> {
    @Override
    protected void map(BytesWritable key, Row row, Context task)
        throws IOException, InterruptedException {
      task.write(key, put(row.key().toUtf8(), row.cells().get(0).value().toUtf8()));
    }
  }

  static final class FarRack extends ScriptBasedMapping {
    @Override
    public List<String> resolve(List<String> hosts) {
      return Collections.nCopies(hosts.size(), "/far");
    }
  }

  @BeforeAll
  static void fill() {
    Words.createSource(ebla.client());
  }

  @Test
  void anRddReadsRowsThatWereNeverFlushedAndWritesOthers() throws IOException {
    Words.createTarget(ebla.client(), "fresh");
    Words.createTarget(ebla.client(), "copy");
    Stream.of("a", "b", "x").forEach(row -> ebla.client().table("fresh").mutate(put(row, "v")));
    Job job = ebla.newJob();
    EblaInputFormat.configure(job).cluster(ebla.address()).table("fresh").apply();
    EblaOutputFormat.configure(job).cluster(ebla.address()).table("copy").apply();
    SparkConf conf =
        new SparkConf().setAppName("test").set("spark.hadoopRDD.ignoreEmptySplits", "true");
    ebla.sparkSettings().forEach((name, value) -> conf.set(name, value.toString()));

    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      spark
          .newAPIHadoopRDD(
              job.getConfiguration(), EblaInputFormat.class, BytesWritable.class, Row.class)
          .mapToPair(row -> new Tuple2<>(row._1(), put(row._2().key().toUtf8(), "copied")))
          .saveAsNewAPIHadoopDataset(job.getConfiguration());
    }

    assertThat(Words.cells(ebla.client(), "copy"))
        .containsExactly("a=copied", "b=copied", "x=copied");
  }

  @Test
  void bytesCountAsLocalOnlyOnTheDatanodesHost() throws Exception {
    Counters near = read(ebla.newJob());
    assertThat(near.findCounter(EblaCounter.BYTES_READ_LOCALLY).getValue())
        .isPositive()
        .isEqualTo(near.findCounter(EblaCounter.BYTES_READ).getValue());

    // HDFS then goes by racks, and finds this client in another than the datanode.
    Job job = ebla.newJob();
    job.getConfiguration().set("fs.client.resolve.topology.enabled", "true");
    job.getConfiguration().set("net.topology.node.switch.mapping.impl", FarRack.class.getName());
    job.getConfiguration().set("dfs.client.context", "elsewhere");
    job.getConfiguration().set("fs.hdfs.impl.disable.cache", "true");
    Counters far = read(job);
    assertThat(far.findCounter(EblaCounter.BYTES_READ).getValue()).isPositive();
    assertThat(far.findCounter(EblaCounter.BYTES_READ_LOCALLY).getValue()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"022", "077"})
  void anotherUsersJobReadsAndLoads(String umask) throws Exception {
    String target = "umask" + umask;
    Words.createTarget(ebla.client(), target);
    UserGroupInformation user =
        UserGroupInformation.createUserForTesting(target, new String[] {"guests"});
    PrivilegedExceptionAction<Job> copy =
        () -> {
          Job job = ebla.newJob();
          job.getConfiguration().set("fs.permissions.umask-mode", umask);
          job.setMapperClass(Copy.class);
          EblaInputFormat.configure(job).cluster(ebla.address()).table("words").apply();
          EblaOutputFormat.configure(job).cluster(ebla.address()).table(target).apply();
          EblaJobs.run(job);
          return job;
        };

    // The local runner's tasks run as the process's user, whoever submits the job.
    UserGroupInformation own = UserGroupInformation.getLoginUser();
    UserGroupInformation.setLoginUser(user);
    try {
      assertThat(user.doAs(copy).getUser()).isEqualTo(target);
    } finally {
      UserGroupInformation.setLoginUser(own);
    }

    assertThat(Words.cells(ebla.client(), target)).isEqualTo(Words.cells(ebla.client(), "words"));
  }

  @Test
  void splitsNameTheTabletServersHost() throws Exception {
    Job job = ebla.newJob();
    EblaInputFormat.configure(job).cluster(ebla.address()).table("words").apply();

    assertThat(new EblaInputFormat().getSplits(job))
        .singleElement()
        .satisfies(split -> assertThat(split.getLocations()).containsExactly(MiniHdfs.host(0)));
  }

  private static Counters read(Job job) throws Exception {
    EblaInputFormat.configure(job).cluster(ebla.address()).table("words").apply();
    job.setOutputFormatClass(NullOutputFormat.class);
    job.setNumReduceTasks(0);
    EblaJobs.run(job);
    return job.getCounters();
  }

  private static RowMutation put(String row, String value) {
    return RowMutation.builder(row).set("f", "q", value).build();
  }
}
