package dev.ebla.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.LoadOptions;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFormatTest extends JobFixture {
  /** Swaps each row's key and value. */
  private static final Step INVERT =
      (value, task) -> {
        Row row = (Row) value;
        task.write(
            NullWritable.get(), set(row.cells().get(0).value().toUtf8(), row.key().toUtf8()));
      };

  /** Keeps each row's key and the number of its reducer. */
  static final class NameReducer extends Reducer<Text, Row, NullWritable, RowMutation> {
    @Override
    protected void reduce(Text key, Iterable<Row> rows, Context task)
        throws IOException, InterruptedException {
      for (Row row : rows) {
        String value = row.key() + "@" + task.getTaskAttemptID().getTaskID().getId();
        task.write(NullWritable.get(), set(key.toString(), value));
      }
    }
  }

  @BeforeAll
  static void fill() {
    create("source", "b", "c", "d")
        .mutateAll(List.of(set("a", "3"), set("b", "2"), set("c", "1"), set("d", "4")));
  }

  @Test
  void mappersAloneAreShuffledIntoOneFileForEachTablet() throws Exception {
    Job job = copy("shuffled", INVERT, out -> out);

    assertThat(job.waitForCompletion(false)).isTrue();

    assertThat(cells("shuffled")).containsExactly("0=before", "1=c", "2=b", "3=a", "4=d");
    assertThat(job.getNumReduceTasks()).isEqualTo(2);
    assertThat(count(job, EblaCounter.SSTABLES_WRITTEN)).isEqualTo(2);
    assertThat(count(job, EblaCounter.MUTATIONS_WRITTEN)).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void putsAndDeletesOfOneRowApplyInTheOrderWritten(int reducers) throws Exception {
    Step step =
        (value, task) -> {
          String name = ((Row) value).key().toUtf8();
          task.write(NullWritable.get(), RowMutation.builder("0").deleteRow().build());
          for (int i = 0; i < 200; i++) {
            task.write(NullWritable.get(), RowMutation.builder(name).deleteFamily("f").build());
            task.write(NullWritable.get(), set(name, "last" + i));
          }
        };
    Job job = copy("ordered" + reducers, step, out -> out);
    job.setNumReduceTasks(reducers);

    EblaJobs.run(job);

    assertThat(job.getNumReduceTasks()).isEqualTo(reducers);
    assertThat(cells("ordered" + reducers))
        .containsExactly("a=last199", "b=last199", "c=last199", "d=last199");
  }

  @Test
  void sendsEachTabletsKeysToItsReducerAndShufflesRows() throws Exception {
    Step step =
        (row, task) -> task.write(new Text(((Row) row).cells().get(0).value().toUtf8()), row);
    Job job = copy("reduced", step, EblaOutputFormat.Builder::partitionByTablet);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Row.class);
    job.setReducerClass(NameReducer.class);

    EblaJobs.run(job);

    assertThat(cells("reduced")).containsExactly("0=before", "1=c@0", "2=b@1", "3=a@1", "4=d@1");
  }

  @Test
  void splitsAnEmptyTableAndKeepsUnsignedOrder() throws Exception {
    create("empty");
    Job job =
        job((row, task) ->
            task.write(NullWritable.get(), set(((Row) row).key().toUtf8().replace("a", "é"), "v")));
    input(job).table("source").apply();
    output(job, "empty").offerSplits(List.of(Bytes.utf8("c"), Bytes.utf8("é"))).apply();

    EblaJobs.run(job);

    assertThat(job.getNumReduceTasks()).isEqualTo(3);
    assertThat(cells("empty")).containsExactly("b=v", "c=v", "d=v", "\\xC3\\xA9=v");
  }

  @Test
  void overwritesOnceForALoadIdAndFreesItsSnapshot() throws Exception {
    LoadOptions options = LoadOptions.upsert().overwriting(RowSet.ALL).withLoadId("night");
    List<EblaSplit> splits = Collections.synchronizedList(new ArrayList<>());
    Step step =
        (row, task) -> {
          splits.add((EblaSplit) task.getInputSplit());
          INVERT.map(row, task);
        };
    Job job = copy("overwritten", step, out -> out.options(options));
    job.setNumReduceTasks(0);
    assertThat(job.waitForCompletion(false)).isTrue();
    assertThatThrownBy(splits.get(0).rows().lease()::renew).hasMessageContaining("has ended");
    client.table("overwritten").mutate(set("9", "after"));

    Job again = job(INVERT);
    input(again).table("source").apply();
    output(again, "overwritten").options(options).apply();
    EblaJobs.run(again);

    assertThat(cells("overwritten")).containsExactly("1=c", "2=b", "3=a", "4=d", "9=after");
    assertThatThrownBy(() -> EblaJobs.run(Job.getInstance(job.getConfiguration())))
        .hasMessageContaining("has ended");
  }

  @Test
  void oneFailingTaskOfFourLeavesNothingAndIsTheJobsCause() throws Exception {
    IOException poison = new IOException("poisoned");
    Step step =
        (row, task) -> {
          INVERT.map(row, task);
          if (((Row) row).key().toUtf8().equals("d")) {
            throw poison;
          }
        };
    Job job =
        copy("guarded", step, out -> out.options(LoadOptions.upsert().overwriting(RowSet.ALL)));
    job.setNumReduceTasks(0);

    assertThatThrownBy(() -> EblaJobs.run(job))
        .isInstanceOf(JobFailedException.class)
        .hasMessageContainingAll("job 'test'", "poisoned")
        .hasCauseReference(poison);

    assertThat(cells("guarded")).containsExactly("0=before");
    assertThat(staging(job)).doesNotExist();
  }

  @Test
  void namesAWrongValueAndAnUnknownFamily() throws Exception {
    Job text =
        copy("wrong1", (row, task) -> task.write(NullWritable.get(), new Text()), out -> out);
    assertThatThrownBy(() -> EblaJobs.run(text)).hasMessageContaining("RowMutation values");

    RowMutation stray = RowMutation.builder("r").set("absent", "q", "v").build();
    Job family = copy("wrong2", (row, task) -> task.write(NullWritable.get(), stray), out -> out);
    assertThatThrownBy(() -> EblaJobs.run(family)).hasMessageContaining("'absent'");
  }

  @Test
  void aJobThatIsInterruptedOrNeverStartsLeavesNothing() throws Exception {
    Thread submitter = Thread.currentThread();
    CountDownLatch ended = new CountDownLatch(1);
    Job job = copy("interrupted", (row, task) -> ended.await(), out -> out);
    assertThatThrownBy(() -> EblaJobs.run(job, done -> submitter.interrupt()))
        .isInstanceOf(InterruptedException.class);
    ended.countDown();
    assertThat(staging(job)).doesNotExist();
    assertThat(cells("interrupted")).containsExactly("0=before");

    Job noInput = job(INVERT);
    output(noInput, "interrupted").apply();
    assertThat(staging(noInput)).exists();
    assertThatThrownBy(() -> EblaJobs.run(noInput)).hasMessageContaining("No input paths");
    assertThat(staging(noInput)).doesNotExist();
  }

  @Test
  void aDeadAttemptAndALosingTwinLeaveNoVersions() throws Exception {
    Job job = copy("raced", null, out -> out);
    OutputCommitter committer = committer(job);
    committer.setupJob(job);
    new EblaOutputFormat<>().getRecordWriter(attempt(job, 0, 0)).write(null, set("r", "died"));
    write(attempt(job, 0, 1), set("r", "won"));
    write(attempt(job, 0, 2), set("r", "lost"));
    committer.commitTask(attempt(job, 0, 1));
    // Its application master died, and the next one ran the task again.
    write(attempt(job, 1, 0), set("s", "forgotten"));
    committer.commitTask(attempt(job, 1, 0));
    write(attempt(job, 1, 1000), set("s", "rerun"));
    committer.commitTask(attempt(job, 1, 1000));
    assertThat(cells("raced")).containsExactly("0=before");

    committer.commitJob(job);

    assertThat(cells("raced")).containsExactly("0=before", "r=won", "s=rerun");
  }

  @Test
  void aSecondApplicationMasterLearnsTheOutcomeOfTheFirstsCommit() throws Exception {
    Job job =
        copy("repeated", null, out -> out.options(LoadOptions.upsert().overwriting(RowSet.ALL)));
    write(attempt(job, 0, 0), set("r", "once"));
    committer(job).commitTask(attempt(job, 0, 0));
    client.admin().split("repeated", List.of(Bytes.utf8("r")));
    committer(job).commitJob(job);
    client.table("repeated").mutate(set("s", "later"));
    client.admin().compact("repeated");
    cluster.catchUp();

    job.getConfiguration().setInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 2);
    committer(job).setupJob(job);
    committer(job).commitJob(job);

    assertThat(cells("repeated")).containsExactly("r=once", "s=later");
  }

  @Test
  void aLostStagingFolderFailsTheJobAndOverwritesNothing() throws Exception {
    Job job = copy("lost", null, out -> out.options(LoadOptions.upsert().overwriting(RowSet.ALL)));
    Files.delete(staging(job));

    assertThatThrownBy(() -> committer(job).commitJob(job))
        .isInstanceOf(FileNotFoundException.class);

    assertThat(cells("lost")).containsExactly("0=before");
  }

  /** A job of four map tasks, into a new table of two tablets and one row. */
  private static Job copy(
      String target, Step mapper, UnaryOperator<EblaOutputFormat.Builder> choices)
      throws IOException {
    create(target, "2").mutate(set("0", "before"));
    Job job = job(mapper);
    FileInputFormat.setMaxInputSplitSize(job, 1);
    input(job).table("source").apply();
    choices.apply(output(job, target)).apply();
    return job;
  }

  private static Path staging(Job job) {
    return Path.of(LoadCommitter.of(job).plan().stagingPath().toUri());
  }

  private static OutputCommitter committer(Job job) {
    return new EblaOutputFormat<>().getOutputCommitter(attempt(job, 0, 0));
  }

  private static void write(TaskAttemptContext attempt, RowMutation mutation) throws Exception {
    RecordWriter<Object, RowMutation> writer = new EblaOutputFormat<>().getRecordWriter(attempt);
    writer.write(null, mutation);
    writer.close(attempt);
  }
}
