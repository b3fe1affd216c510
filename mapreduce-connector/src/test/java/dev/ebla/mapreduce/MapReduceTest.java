package dev.ebla.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.batch.LoadOptions;
import dev.ebla.client.EblaClient;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MapReduceTest {
  private static final TableSchema SCHEMA = TableSchema.builder().family("f").build();
  private static final Bytes COLUMN = Bytes.utf8("q");

  @TempDir static Path folder;
  private static EmbeddedCluster cluster;
  private static EblaClient client;

  /** Swaps each row's key and value, and fails on the key that the job names. */
  static final class Invert extends Mapper<BytesWritable, Row, NullWritable, RowMutation> {
    @Override
    protected void map(BytesWritable key, Row row, Context context)
        throws IOException, InterruptedException {
      if (row.key().toUtf8().equals(context.getConfiguration().get("poison"))) {
        throw new IOException("poisoned");
      }
      Bytes value = row.value("f", COLUMN).orElseThrow();
      context.write(
          NullWritable.get(),
          RowMutation.builder(value).set("f", COLUMN, Bytes.wrap(key.copyBytes())).build());
    }
  }

  @BeforeAll
  static void start() throws IOException {
    cluster = EmbeddedCluster.start(folder.resolve("cluster"));
    client = EblaClient.connect(cluster.address());
    client.admin().createTable("source", SCHEMA, List.of(Bytes.utf8("b"), Bytes.utf8("c")));
    client.table("source").mutateAll(List.of(set("a", "3"), set("b", "2"), set("c", "1")));
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.close();
  }

  @Test
  void readsUnflushedRowsAndUpserts() throws Exception {
    Job job = job("upserted", RowSet.ALL, LoadOptions.upsert());

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(cells("upserted")).containsExactly("0=before", "1=c", "2=b", "3=a");
  }

  @Test
  void readsExactlyTheRowAtASplitPointAndOverwrites() throws Exception {
    RowSet row = RowSet.of(RowRange.row(Bytes.utf8("b")));
    Job job = job("overwritten", row, LoadOptions.upsert().overwriting(RowSet.ALL));

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(cells("overwritten")).containsExactly("2=b");
  }

  @Test
  void oneFailedTaskLeavesTheTableUnchanged() throws Exception {
    Job job = job("guarded", RowSet.ALL, LoadOptions.upsert().overwriting(RowSet.ALL));
    job.getConfiguration().set("poison", "c");

    assertThat(job.waitForCompletion(false)).isFalse();
    assertThat(cells("guarded")).containsExactly("0=before");
  }

  @Test
  void onlyTheWinningAttemptOfATaskCounts() throws Exception {
    Job job = job("raced", RowSet.ALL, LoadOptions.upsert());
    EblaOutputFormat<NullWritable> format = new EblaOutputFormat<>();
    List<TaskAttemptContext> attempts =
        Stream.of(0, 1, 2)
            .<TaskAttemptContext>map(
                i ->
                    new TaskAttemptContextImpl(
                        job.getConfiguration(), new TaskAttemptID("t", 1, TaskType.MAP, 0, i)))
            .toList();
    OutputCommitter committer = format.getOutputCommitter(attempts.get(0));
    committer.setupJob(job);
    for (TaskAttemptContext attempt : attempts) {
      RecordWriter<NullWritable, RowMutation> writer = format.getRecordWriter(attempt);
      writer.write(NullWritable.get(), set("attempt" + attempt.getTaskAttemptID().getId(), "x"));
      writer.close(attempt);
    }
    committer.commitTask(attempts.get(1));
    committer.commitJob(job);

    assertThat(cells("raced")).containsExactly("0=before", "attempt1=x");
  }

  private static Job job(String target, RowSet rows, LoadOptions options) throws IOException {
    client.admin().createTable(target, SCHEMA, List.of(Bytes.utf8("2")));
    client.table(target).mutate(set("0", "before"));
    Configuration conf = new Configuration();
    conf.set("hadoop.tmp.dir", folder.resolve("hadoop").toString());
    conf.set("mapreduce.jobtracker.staging.root.dir", folder.resolve("staging").toString());
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 50);
    Job job = Job.getInstance(conf);
    job.setMapperClass(Invert.class);
    job.setNumReduceTasks(0);
    FileInputFormat.setMaxInputSplitSize(job, 1);
    EblaInputFormat.configure(job).cluster(cluster.address()).table("source").rows(rows).apply();
    EblaOutputFormat.configure(job)
        .cluster(cluster.address())
        .table(target)
        .options(options)
        .apply();
    return job;
  }

  private static RowMutation set(String row, String value) {
    return RowMutation.builder(row).set("f", COLUMN, Bytes.utf8(value)).build();
  }

  private static List<String> cells(String table) {
    List<String> cells = new ArrayList<>();
    for (Row row : client.table(table).scan(RowSet.ALL, Selection.ALL_VERSIONS)) {
      row.cells().forEach(cell -> cells.add(row.key() + "=" + cell.value()));
    }
    return cells;
  }
}
