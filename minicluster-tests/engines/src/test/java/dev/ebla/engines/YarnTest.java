package dev.ebla.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.batch.load.Duplicates;
import dev.ebla.bulkload.FileLoad;
import dev.ebla.bulkload.Input;
import dev.ebla.bulkload.LoadResult;
import dev.ebla.bulkload.TableExport;
import dev.ebla.bulkload.engine.MapReduceEngine;
import dev.ebla.client.RowScanner;
import dev.ebla.engines.jobs.CountRecords;
import dev.ebla.engines.jobs.YarnCluster;
import dev.ebla.mapreduce.EblaInputFormat;
import dev.ebla.mapreduce.EblaJobs;
import dev.ebla.mapreduce.EblaOutputFormat;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.testkit.EblaExtension;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Stock Hadoop's YARN, with a JVM for each task, over three tablet servers on HDFS. */
@Tag("slow")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class YarnTest {
  private static final String HADOOP = Jars.STOCK_HADOOP + "/*";

  @RegisterExtension static EblaExtension ebla = EblaExtension.onHdfs(3);
  @TempDir static Path folder;
  private static Program yarn;
  private static Path conf;
  private static Configuration client;

  @BeforeAll
  static void start() throws Exception {
    assertThat(NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses))
        .as("YARN listens on every interface, so run this with mvn verify -Pslow")
        .allMatch(address -> address.isLoopbackAddress());
    Words.createSource(ebla.client());

    Configuration settings = new Configuration(false);
    settings.set("fs.defaultFS", ebla.hadoopConfiguration().get("fs.defaultFS"));
    settings.set("hadoop.tmp.dir", folder.resolve("hadoop").toString());
    settings.set("yarn.nodemanager.disk-health-checker.enable", "false");
    settings.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    settings.set("yarn.app.mapreduce.am.command-opts", "-Xmx512m " + Program.QUICK_JVM);
    settings.set("mapred.child.java.opts", "-Xmx512m " + Program.QUICK_JVM);
    settings.set("mapreduce.map.maxattempts", "2");
    conf = Words.write(settings, folder.resolve("yarn.xml"));

    String classPath =
        HADOOP
            + File.pathSeparator
            + Jars.job(Files.createDirectory(folder.resolve("launcher")), List.of());
    yarn =
        new Program(
            "yarn",
            folder,
            Map.of(),
            Program.java(
                classPath, Program.HADOOP_LOGS, YarnCluster.class.getName(), conf.toString()));
    yarn.awaitLine("ready");

    client = new Configuration();
    client.addResource(new ByteArrayInputStream(Files.readAllBytes(conf)));
    // A test cluster's tasks would inherit the submitter's class path.
    client.set("yarn.is.minicluster", "false");
    client.set("mapreduce.application.classpath", HADOOP);
    Configuration ownLibrariesFirst = new Configuration(client);
    ownLibrariesFirst.set("mapreduce.job.classloader", "true");
    Words.write(ownLibrariesFirst, conf);
  }

  @AfterAll
  static void stop() {
    if (yarn != null) {
      yarn.close();
    }
  }

  @Test
  void aKilledTaskAndASpeculativeTwinLeaveOneVersionOfEachCell() throws Exception {
    Map<String, String> counters = invert("troubled");

    assertThat(Words.cells(ebla.client(), "troubled")).isEqualTo(Words.inverted());
    assertThat(counters).containsEntry("NUM_FAILED_MAPS", "1").containsEntry("ROWS_READ", "500");
    assertThat(Long.parseLong(counters.get("NUM_KILLED_MAPS"))).isPositive();
    // Every datanode is on this machine.
    assertThat(counters.get("BYTES_READ_LOCALLY"))
        .isEqualTo(counters.get("BYTES_READ"))
        .isNotEqualTo("0");
  }

  @Test
  void mutationsCrossTheShuffleIntoAFileForEachTablet() throws Exception {
    assertThat(invert("shuffled")).containsEntry("SSTABLES_WRITTEN", "2");

    assertThat(Words.cells(ebla.client(), "shuffled")).isEqualTo(Words.inverted());
  }

  @Test
  void aFailedJobChangesNothingAndSaysWhy() throws Exception {
    assertThat(invert("failing").get("failure")).contains("_m_000002_", "cannot digest w1");

    assertThat(Words.cells(ebla.client(), "failing")).isEmpty();
  }

  @Test
  void aJobFromTheUnbundledConnectorSendsItsJarsAndIncrementsOnce() throws Exception {
    Words.createTarget(ebla.client(), "total");
    Job job = Job.getInstance(client);
    job.setJar(Jars.job(Files.createDirectory(folder.resolve("count")), List.of()).toString());
    job.setMapperClass(CountRecords.class);
    EblaInputFormat.configure(job).cluster(ebla.address()).table("words").asAvro().apply();
    EblaOutputFormat.configure(job)
        .cluster(ebla.address())
        .table("total")
        .throughServers()
        .withIncrements()
        .apply();

    EblaJobs.run(job);

    assertThat(ebla.client().table("total").increment(CountRecords.ROW, "f", Bytes.EMPTY, 0))
        .isEqualTo(1_000);
  }

  @Test
  void filesOnHdfsAreLoadedByAJob() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "k,day,note\n2,2025-01-31,\"a,b\"\n1,,x\n");
    FileLoad.of("locally", Input.of(folder.resolve("in.csv").toUri().toString()), client)
        .key("k")
        .run(ebla.client());
    for (String format : List.of("avro", "csv.gz", "jsonl.zst", "parquet")) {
      TableExport.to(new org.apache.hadoop.fs.Path("/drop/rows." + format), client)
          .run(ebla.client(), "locally");
    }
    LoadResult result =
        FileLoad.of("by_yarn", Input.of("/drop"), client)
            .key("k")
            .onDuplicate(Duplicates.LAST)
            .engine(new MapReduceEngine(1))
            .run(ebla.client());
    assertThat(result).isEqualTo(new LoadResult(true, false, 2, 0, 6));
    assertThat(values("by_yarn")).hasSize(2).isEqualTo(values("locally"));
  }

  private static List<Map<String, Object>> values(String table) {
    TypedSchema schema = ebla.client().admin().describeTable(table).schema().requireTyped();
    List<Map<String, Object>> rows = new ArrayList<>();
    try (RowScanner scanner = ebla.client().table(table).scan(RowSet.ALL, Selection.NEWEST)) {
      scanner.forEach(row -> rows.add(schema.values(row)));
    }
    return rows;
  }

  private static Map<String, String> invert(String target) throws Exception {
    Words.createTarget(ebla.client(), target);
    return Words.invert(folder, HADOOP, conf, ebla.address(), target);
  }
}
