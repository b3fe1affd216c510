package dev.ebla.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.BulkLoad;
import dev.ebla.batch.LoadOptions;
import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputFormatTest extends JobFixture {
  private static final int MANY = 100_000;

  @BeforeAll
  static void fill() throws IOException {
    create("letters", "m").mutateAll(List.of(set("l", "x"), set("m", "y"), set("m\0", "z")));
    create("many");
    Random random = new Random(1);
    try (BulkLoad load =
        BulkLoad.begin(client, "many", new Configuration(), LoadOptions.upsert())) {
      for (int i = 0; i < MANY; i++) {
        load.add(set(key(i), i == 0 || i == MANY - 1 ? "end" : Long.toString(random.nextLong())));
      }
      load.commit();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsRangesColumnsAndFiltersAsAScanDoes(boolean served) throws Exception {
    String name = "filtered_" + served;
    Table table = create(name, "b");
    table.mutate(RowMutation.builder("a").set("f", "a1", "1").set("f", "xa1y", "2").build());
    table.mutate(RowMutation.builder("b").set("f", "q", "x").set("g", "q", "y").build());
    table.mutate(set("c", "z"));
    client.admin().flush(name);
    table.mutate(set("c", "updated"));
    Filter xOrY = Filter.interleave(Filter.value(Bytes.utf8("x")), Filter.value(Bytes.utf8("y")));
    Map<Selection, String> cases =
        Map.of(
            Selection.NEWEST,
            "a=1 a=2 b=x b=y c=updated",
            Selection.ALL_VERSIONS.column("f", COLUMN),
            "b=x c=updated c=z",
            Selection.NEWEST.family("g"),
            "b=y",
            Selection.NEWEST.where(Filter.regex(Filter.Part.QUALIFIER, "a[0-9]")),
            "a=1",
            Selection.NEWEST.where(xOrY),
            "b=x b=y",
            Selection.NEWEST.where(Filter.value(Bytes.utf8("z"))),
            "");

    for (Map.Entry<Selection, String> each : cases.entrySet()) {
      List<Row> rows =
          rows(in -> (served ? in.throughServers() : in).table(name).selection(each.getKey()));
      assertThat(text(rows)).isEqualTo(each.getValue());
      assertThat(rows).containsExactlyElementsOf(table.scan(RowSet.ALL, each.getKey()));
    }
  }

  @Test
  void readsExactlyTheRowAtASplitPointAndNothingOfNoRanges() throws Exception {
    RowSet m = RowSet.of(RowRange.row(Bytes.utf8("m")));
    assertThat(text(rows(in -> in.table("letters").rows(m)))).isEqualTo("m=y");
    assertThat(rows(in -> in.table("letters").rows(RowSet.NONE))).isEmpty();
  }

  @Test
  void aLongStretchWithNoMatchIsNotTheEnd() throws Exception {
    Selection ends = Selection.NEWEST.where(Filter.value(Bytes.utf8("end")));
    String both = key(0) + "=end " + key(MANY - 1) + "=end";
    assertThat(text(rows(in -> in.table("many").selection(ends)))).isEqualTo(both);
    assertThat(text(rows(in -> in.table("many").selection(ends).throughServers()))).isEqualTo(both);
  }

  @Test
  void readsManyKeysAndTheGapsBetweenThem() throws Exception {
    List<RowRange> even = new ArrayList<>();
    List<RowRange> gaps = new ArrayList<>();
    for (int i = 0; i < MANY; i += 2) {
      even.add(RowRange.row(Bytes.utf8(key(i))));
      gaps.add(new RowRange(Bytes.utf8(key(i)).successor(), Bytes.utf8(key(i + 2))));
    }
    for (List<RowRange> ranges : List.of(even, gaps)) {
      int first = ranges == even ? 0 : 1;
      assertThat(
              rows(in -> in.table("many").rows(new RowSet(ranges))).stream()
                  .map(row -> row.key().toUtf8())
                  .toList())
          .isEqualTo(IntStream.range(0, MANY / 2).mapToObj(i -> key(2 * i + first)).toList());
    }
  }

  @Test
  void progressFollowsTheRowsOfOneTablet() throws Exception {
    Job job = job(null);
    input(job).table("many").apply();
    List<InputSplit> splits = format(job).getSplits(job);
    assertThat(splits).hasSize(1);

    try (RecordReader<?, ?> reader = open(job, splits.get(0))) {
      for (int i = 0; reader.nextKeyValue(); i++) {
        if (i % 10_000 == 0) {
          assertThat(reader.getProgress())
              .isBetween(i / (float) MANY - 0.1f, i / (float) MANY + 0.1f);
        }
      }
      assertThat(reader.getProgress()).isOne();
    }
  }

  @Test
  void countsRowsAndBytesAndReadsOnlyTheBlocksOfARange() throws Exception {
    Job whole = run(in -> in.table("many"), (row, context) -> {});
    assertThat(count(whole, EblaCounter.ROWS_READ)).isEqualTo(MANY);
    assertThat(count(whole, EblaCounter.CELLS_READ)).isEqualTo(MANY);
    long stored = format(whole).getSplits(whole).get(0).getLength();
    assertThat(count(whole, EblaCounter.BYTES_READ))
        .isBetween(stored / 2, stored * 2)
        .isEqualTo(count(whole, EblaCounter.BYTES_READ_LOCALLY));

    RowSet few = RowSet.of(new RowRange(Bytes.utf8(key(5_000)), Bytes.utf8(key(5_100))));
    Job part = run(in -> in.table("many").rows(few), (row, context) -> {});
    assertThat(count(part, EblaCounter.ROWS_READ)).isEqualTo(100);
    assertThat(count(part, EblaCounter.BYTES_READ)).isBetween(1L, stored / 4);

    Job served = run(in -> in.table("many").rows(few).throughServers(), (row, context) -> {});
    assertThat(count(served, EblaCounter.ROWS_READ)).isEqualTo(100);
    assertThat(count(served, EblaCounter.BYTES_READ)).isZero();
  }

  @Test
  void aMapperLearnsWhichOfSeveralTablesItReads() throws Exception {
    List<String> seen = Collections.synchronizedList(new ArrayList<>());
    Job job =
        run(
            in ->
                in.table("letters")
                    .rows(RowSet.of(RowRange.row(Bytes.utf8("l"))))
                    .and()
                    .table("many")
                    .selection(Selection.NEWEST.where(Filter.value(Bytes.utf8("end")))),
            (row, task) -> seen.add(EblaInputFormat.table(task).name() + ":" + ((Row) row).key()));

    assertThat(seen)
        .containsExactlyInAnyOrder("letters:l", "many:" + key(0), "many:" + key(MANY - 1));
    assertThatThrownBy(() -> EblaInputFormat.table(job)).hasMessageContaining("several tables");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsANamedSnapshotAndWhatHasChangedSince(boolean served) throws Exception {
    String name = "history_" + served;
    Table table = create(name, "c");
    table.mutateAll(List.of(set("a", "1"), set("b", "2"), set("c", "3")));
    client.admin().createSnapshot(name, name + "_monday");
    table.mutateAll(
        List.of(RowMutation.builder("a").deleteRow().build(), set("c", "30"), set("d", "4")));

    assertThat(text(rows(in -> (served ? in.throughServers() : in).snapshot(name + "_monday"))))
        .isEqualTo("a=1 b=2 c=3");
    List<String> changes = Collections.synchronizedList(new ArrayList<>());
    run(
        in -> (served ? in.throughServers() : in).table(name).changesSince(name + "_monday"),
        (value, task) -> changes.add(text((RowChange) value)));
    assertThat(changes).containsExactlyInAnyOrder("a=1 > ", "c=3 > c=30", " > d=4");
  }

  @Test
  void readsNamedSnapshotsWithTheClusterDown() throws Exception {
    Path root;
    try (EmbeddedCluster own = EmbeddedCluster.start(folder.resolve("down"));
        EblaClient admin = EblaClient.connect(own.address())) {
      root = new Path(folder.resolve("down/data").toUri());
      admin.admin().createTable("t", SCHEMA, List.of());
      admin.table("t").mutate(set("a", "1"));
      admin.admin().createSnapshot("t", "monday");
      admin.table("t").mutate(set("b", "2"));
      admin.admin().createSnapshot("t", "tuesday");
    }

    List<Object> seen = new ArrayList<>();
    Job job = job((row, task) -> seen.add(text(List.of((Row) row))));
    EblaInputFormat.configure(job).root(root).snapshot("tuesday").apply();
    runWithoutOutput(job);
    Job changes = job((change, task) -> seen.add(text((RowChange) change)));
    EblaInputFormat.configure(changes)
        .root(root)
        .snapshot("tuesday")
        .changesSince("monday")
        .apply();
    runWithoutOutput(changes);

    assertThat(seen).containsExactly("a=1", "b=2", " > b=2");
    assertThatThrownBy(
            () -> EblaInputFormat.configure(job(null)).root(root).snapshot("sunday").apply())
        .hasMessageContaining("sunday");
  }

  @Test
  void aSlowMapperSeesOneStateOfAWideRowThatIsRewritten() throws Exception {
    Table table = create("wide");
    table.mutate(wide("old"));
    List<Row> parts = new ArrayList<>();

    Job job =
        run(
            in -> in.table("wide").maxCells(4_000),
            (part, task) -> {
              parts.add((Row) part);
              table.mutate(wide("new" + parts.size()));
              client.admin().compact("wide");
              cluster.catchUp();
            });

    assertThat(parts).extracting(part -> part.cells().size()).containsExactly(4_000, 4_000, 2_000);
    assertThat(
            parts.stream()
                .flatMap(part -> part.cells().stream())
                .map(cell -> cell.qualifier() + "=" + cell.value())
                .toList())
        .isEqualTo(IntStream.range(0, 10_000).mapToObj(i -> key(i) + "=old").toList());
    assertThat(count(job, EblaCounter.ROWS_READ)).isOne();
  }

  @Test
  void eachJobSeesEachRowOnceWhileTabletsSplitAndMerge() throws Exception {
    List<String> keys = IntStream.range(0, 300).mapToObj(InputFormatTest::key).toList();
    create("moving").mutateAll(keys.stream().map(key -> set(key, "v")).toList());
    CompletableFuture<Void> churn =
        CompletableFuture.runAsync(() -> {
          for (int i = 1; i <= 5; i++) {
            client
                .admin()
                .split("moving", List.of(Bytes.utf8(key(i * 20)), Bytes.utf8(key(i * 50 + 1))));
            client.table("moving").mutate(set(key(i), "w"));
            client.admin().merge("moving");
          }
        });
    do {
      assertThat(rows(in -> in.table("moving")))
          .extracting(row -> row.key().toUtf8())
          .isEqualTo(keys);
    } while (!churn.isDone());
    churn.get();
  }

  @Test
  void aSnapshotIsFreedWhenItsJobEndsAndThenFailsAnyReader() throws Exception {
    Table table = create("freed");
    table.mutate(set("a", "old"));
    List<InputSplit> splits = new ArrayList<>();
    Job job = run(in -> in.table("freed"), (row, task) -> splits.add(task.getInputSplit()));

    assertThatThrownBy(((EblaSplit) splits.get(0)).rows().lease()::renew)
        .hasMessageContaining("has ended");
    table.mutate(set("a", "new"));
    client.admin().compact("freed");
    cluster.catchUp();
    assertThatThrownBy(() -> read(job, splits, row -> {})).hasMessageContaining("has ended");
  }

  @Test
  void refusesWhatItCannotRead() throws Exception {
    assertRefused(in -> in, "call table(…) or snapshot(…)");
    assertRefused(in -> in.table("absent"), "absent");
    assertRefused(in -> in.snapshot("absent"), "absent");
    assertRefused(in -> in.table("letters").changesSince("absent"), "absent");
    assertRefused(in -> in.table("letters").selection(Selection.NEWEST.family("h")), "'h'");
    assertRefused(in -> in.table("letters").table("many"), "call and()");
    assertRefused(in -> in.table("letters").asAvro().maxCells(5), "maxCells");
    assertRefused(in -> in.table("letters").and().table("many").changesSince("x"), "every table");

    create("replaced");
    Job job = job(null);
    input(job).table("replaced").apply();
    client.admin().dropTable("replaced");
    create("replaced");
    assertThatThrownBy(() -> runWithoutOutput(job)).hasMessageContaining("was replaced");
  }

  private static void assertRefused(UnaryOperator<EblaInputFormat.Builder> choices, String why) {
    assertThatThrownBy(() -> choices.apply(input(job(null))).apply()).hasMessageContaining(why);
  }

  private static List<Row> rows(UnaryOperator<EblaInputFormat.Builder> choices) throws Exception {
    Job job = job(null);
    choices.apply(input(job)).apply();
    List<Row> rows = new ArrayList<>();
    read(job, row -> rows.add((Row) row));
    return rows;
  }

  private static Job run(UnaryOperator<EblaInputFormat.Builder> choices, Step mapper)
      throws Exception {
    Job job = job(mapper);
    choices.apply(input(job)).apply();
    runWithoutOutput(job);
    return job;
  }

  private static void runWithoutOutput(Job job) throws Exception {
    job.setOutputFormatClass(NullOutputFormat.class);
    job.setNumReduceTasks(0);
    EblaJobs.run(job);
  }

  private static RowMutation wide(String value) {
    RowMutation.Builder row = RowMutation.builder("wide");
    IntStream.range(0, 10_000).forEach(i -> row.set("f", key(i), value));
    return row.build();
  }

  private static String key(int number) {
    return Integer.toString(1_000_000 + number);
  }

  private static String text(RowChange change) {
    return text(Stream.ofNullable(change.before()).toList())
        + " > "
        + text(Stream.ofNullable(change.after()).toList());
  }

  private static String text(List<Row> rows) {
    return rows.stream()
        .flatMap(row -> row.cells().stream().map(cell -> row.key() + "=" + cell.value()))
        .collect(Collectors.joining(" "));
  }
}
