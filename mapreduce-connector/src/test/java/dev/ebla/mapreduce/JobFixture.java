package dev.ebla.mapreduce;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A cluster for each test class, and jobs on Hadoop's local runner. */
abstract class JobFixture {
  static final Bytes COLUMN = Bytes.utf8("q");
  static final TableSchema SCHEMA =
      TableSchema.builder().family("f", GcRule.parse("versions=3")).family("g").build();

  @TempDir static Path folder;
  static EmbeddedCluster cluster;
  static EblaClient client;

  /** What a test's mappers do. They run in this process, one job at a time. */
  static volatile Step step;

  @FunctionalInterface
  interface Step {
    void map(Object value, Mapper<Object, Object, Object, Object>.Context context)
        throws IOException, InterruptedException;
  }

  static final class StepMapper extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void map(Object key, Object value, Context context)
        throws IOException, InterruptedException {
      step.map(value, context);
    }
  }

  @BeforeAll
  static void start() throws IOException {
    cluster = EmbeddedCluster.start(folder.resolve("cluster"));
    client = EblaClient.connect(cluster.address());
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.kill();
  }

  static Job job(Step mapper) throws IOException {
    step = mapper;
    Configuration conf = new Configuration();
    conf.set("hadoop.tmp.dir", folder.resolve("hadoop").toString());
    conf.set("mapreduce.jobtracker.staging.root.dir", folder.resolve("staging").toString());
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 20);
    conf.setInt(MRJobConfig.IO_SORT_MB, 4);
    Job job = Job.getInstance(conf, "test");
    job.setMapperClass(StepMapper.class);
    return job;
  }

  static EblaInputFormat.Builder input(Job job) {
    return EblaInputFormat.configure(job).cluster(cluster.address());
  }

  static EblaOutputFormat.Builder output(Job job, String table) {
    return EblaOutputFormat.configure(job).cluster(cluster.address()).table(table);
  }

  static Table create(String name, String... splits) {
    client.admin().createTable(name, SCHEMA, Stream.of(splits).map(Bytes::utf8).toList());
    return client.table(name);
  }

  static RowMutation set(String row, String value) {
    return RowMutation.builder(row).set("f", COLUMN, Bytes.utf8(value)).build();
  }

  /** Every version, as row=value. */
  static List<String> cells(String table) {
    List<String> cells = new ArrayList<>();
    for (Row row : client.table(table).scan(RowSet.ALL, Selection.ALL_VERSIONS)) {
      row.cells().forEach(cell -> cells.add(row.key() + "=" + cell.value()));
    }
    return cells;
  }

  static long count(Job job, EblaCounter counter) throws IOException {
    return job.getCounters().findCounter(counter).getValue();
  }

  /** Reads the job's splits as tasks would, each after a trip through its serialized form. */
  static void read(Job job, Consumer<Object> values) throws Exception {
    read(job, format(job).getSplits(job), values);
  }

  static void read(Job job, List<InputSplit> splits, Consumer<Object> values) throws Exception {
    for (InputSplit split : splits) {
      try (RecordReader<?, ?> reader = open(job, split)) {
        while (reader.nextKeyValue()) {
          values.accept(reader.getCurrentValue());
        }
      }
    }
  }

  static RecordReader<?, ?> open(Job job, InputSplit split) throws Exception {
    InputSplit copy = WritableUtils.clone((EblaSplit) split, job.getConfiguration());
    TaskAttemptContext task = attempt(job, 0, 0);
    RecordReader<?, ?> reader = format(job).createRecordReader(copy, task);
    reader.initialize(copy, task);
    return reader;
  }

  static InputFormat<?, ?> format(Job job) throws ClassNotFoundException {
    return ReflectionUtils.newInstance(job.getInputFormatClass(), job.getConfiguration());
  }

  static TaskAttemptContext attempt(Job job, int task, int attempt) {
    return new TaskAttemptContextImpl(
        job.getConfiguration(), new TaskAttemptID("t", 1, TaskType.MAP, task, attempt));
  }
}
