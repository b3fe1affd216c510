package dev.ebla.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.LoadOptions;
import dev.ebla.model.Bytes;
import dev.ebla.model.ReadModifyWrite;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ServerOutputTest extends JobFixture {
  private static final ReadModifyWrite ADD_ONE =
      ReadModifyWrite.of(Bytes.utf8("total"), new ReadModifyWrite.Increment("f", COLUMN, 1));

  @BeforeAll
  static void fill() {
    create("source", "b").mutateAll(List.of(set("a", "1"), set("b", "2"), set("c", "3")));
  }

  @Test
  void writesPutsAndDeletesWithoutSpeculationOrReducers() throws Exception {
    Job job =
        job(
            "live",
            (row, task) -> {
              task.write(
                  NullWritable.get(),
                  set(((Row) row).key().toUtf8(), EblaOutputFormat.table(task).name()));
              task.write(NullWritable.get(), RowMutation.builder("old").deleteRow().build());
            },
            EblaOutputFormat.Builder::throughServers);
    client.table("live").mutate(set("old", "x"));
    job.setSpeculativeExecution(true);

    EblaJobs.run(job);

    assertThat(cells("live")).containsExactly("a=live", "b=live", "c=live");
    assertThat(job.getNumReduceTasks()).isZero();
    assertThat(job.getConfiguration().getBoolean(MRJobConfig.MAP_SPECULATIVE, true)).isFalse();
  }

  @Test
  void aRefusedRowFailsTheJob() throws Exception {
    RowMutation stray = RowMutation.builder("r").set("absent", "q", "v").build();
    Job job =
        job(
            "refusing",
            (row, task) -> task.write(null, stray),
            EblaOutputFormat.Builder::throughServers);

    assertThatThrownBy(() -> EblaJobs.run(job)).hasMessageContaining("absent");
  }

  @Test
  void refusesIncrementsThatCouldApplyTwice() throws Exception {
    Step add = (row, task) -> task.write(NullWritable.get(), ADD_ONE);
    assertThatThrownBy(() -> EblaJobs.run(job("loaded", add, out -> out)))
        .hasMessageContaining("withIncrements()");
    assertThatThrownBy(
            () -> EblaJobs.run(job("sent", add, EblaOutputFormat.Builder::throughServers)))
        .hasMessageContaining("withIncrements()");
    assertThat(cells("sent")).isEmpty();
    assertThatThrownBy(() -> output(job(add), "sent").withIncrements().apply())
        .hasMessageContaining("throughServers()");
    assertThatThrownBy(() ->
            output(job(add), "sent")
                .throughServers()
                .options(LoadOptions.upsert().withLoadId("x"))
                .apply())
        .hasMessageContaining("atomic commit");

    Job job = job("retried", add, out -> out.throughServers().withIncrements());
    assertThatThrownBy(() -> new EblaServerOutputFormat<>().getRecordWriter(attempt(job, 0, 1)))
        .hasMessageContaining("an earlier attempt");
  }

  @Test
  void appliesIncrementsOnceAndInOrderWithPuts() throws Exception {
    Step step =
        (value, task) -> {
          Bytes row = ((Row) value).key();
          for (char letter = 'a'; letter <= 'z'; letter++) {
            task.write(null, ADD_ONE);
            Bytes text = Bytes.utf8("" + letter);
            task.write(
                null,
                letter % 5 == 0
                    ? RowMutation.builder(row).set("f", COLUMN, text).build()
                    : ReadModifyWrite.of(row, new ReadModifyWrite.Append("f", COLUMN, text)));
          }
        };
    Job job = job("counted", step, out -> out.throughServers().withIncrements());

    EblaJobs.run(job);

    assertThat(client.table("counted").scan(RowSet.ALL, Selection.NEWEST))
        .extracting(row -> row.cells().get(0).value())
        .containsExactly(
            Bytes.utf8("xyz"), Bytes.utf8("xyz"), Bytes.utf8("xyz"), Bytes.ofLong(3 * 26));
    assertThat(job.getMaxMapAttempts()).isOne();
  }

  private static Job job(
      String target, Step mapper, UnaryOperator<EblaOutputFormat.Builder> choices)
      throws IOException {
    create(target);
    Job job = job(mapper);
    input(job).table("source").apply();
    choices.apply(output(job, target)).apply();
    return job;
  }
}
