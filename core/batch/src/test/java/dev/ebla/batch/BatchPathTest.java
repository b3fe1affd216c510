package dev.ebla.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.lease.Lease;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.batch.read.Snapshot;
import dev.ebla.batch.read.Split;
import dev.ebla.batch.read.SplitReader;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.jobs.JobControl;
import dev.ebla.client.jobs.JobSnapshot;
import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.server.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchPathTest {
  private static final Configuration CONF = new Configuration();
  private static final TableSchema SCHEMA =
      TableSchema.builder()
          .family("f", GcRule.parse("versions=2"))
          .family("g", GcRule.KEEP_ALL, "other")
          .group("other", StorageOptions.ROWS.withBlockBytes(256))
          .build();

  private static EmbeddedCluster cluster;
  private static EblaClient client;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster = EmbeddedCluster.start(folder);
    client = EblaClient.connect(cluster.address());
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    cluster.close();
  }

  @Test
  void aLoadThatSpillsManyRunsEqualsTheSameWritesMadeLive() throws IOException {
    create("loaded", "3", "6");
    create("written");
    Random random = new Random(1);
    List<RowMutation> mutations = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      RowMutation.Builder row = RowMutation.builder("" + random.nextInt(500));
      String family = random.nextBoolean() ? "f" : "g";
      Bytes qualifier = Bytes.utf8("q" + random.nextInt(3));
      mutations.add(
          switch (random.nextInt(20)) {
            case 0 -> row.deleteRow().build();
            case 1 -> row.deleteColumn(family, qualifier).build();
            default -> row.set(family, qualifier, random.nextInt(5), Bytes.ofLong(i)).build();
          });
    }
    client.table("written").mutateAll(mutations);
    try (Load load = Load.begin(client, "loaded", LoadOptions.upsert());
        MutationWriter writer = new MutationWriter(load.plan(), CONF, 20_000)) {
      for (RowMutation mutation : mutations) {
        writer.add(mutation);
      }
      load.commit(writer.finish());
    }

    List<Row> expected = served("written", RowSet.ALL);
    assertThat(expected).hasSizeGreaterThan(400);
    assertThat(served("loaded", RowSet.ALL)).isEqualTo(expected);

    Snapshot snapshot = Snapshot.open(client, "loaded", RowSet.ALL, CONF);
    assertThat(snapshot.splits(RowSet.ALL, 1, 1 << 30)).hasSize(1);
    assertThat(snapshot.splits(RowSet.ALL, 1, 1000)).hasSizeGreaterThan(6);
    RowSet some =
        RowSet.of(RowRange.row(Bytes.utf8("3")), new RowRange(Bytes.utf8("45"), Bytes.utf8("7")));
    for (RowSet rows : List.of(RowSet.ALL, RowSet.NONE, some)) {
      for (long bytes : new long[] {1, 1000, 1 << 30}) {
        assertThat(read(snapshot.splits(rows, 1, bytes))).isEqualTo(served("written", rows));
      }
    }
  }

  @Test
  void aSnapshotOutlivesAnOverwriteAndAnUncommittedLoadShowsNothing() throws IOException {
    create("changing");
    client.table("changing").mutate(RowMutation.builder("old").set("f", "q", "v").build());
    List<Row> before = served("changing", RowSet.ALL);
    Snapshot snapshot = Snapshot.open(client, "changing", RowSet.ALL, CONF);

    LoadOptions overwrite = LoadOptions.upsert().overwriting(RowSet.ALL).withLoadId("once");
    for (String row : List.of("abandoned", "new", "repeated")) {
      try (BulkLoad load = BulkLoad.begin(client, "changing", CONF, overwrite)) {
        load.add(RowMutation.builder(row).set("g", "q", "v").build());
        if (!row.equals("abandoned")) {
          assertThat(load.commit()).isEqualTo(row.equals("new"));
        }
      }
    }

    assertThat(served("changing", RowSet.ALL))
        .extracting(row -> row.key().toUtf8())
        .containsExactly("new");
    assertThat(read(snapshot.splits(RowSet.ALL, 1, 1 << 20))).isEqualTo(before);
  }

  @Test
  void aLateTaskLearnsThatItsSnapshotIsGone() throws IOException {
    create("leased");
    client.table("leased").mutate(RowMutation.builder("r").set("f", "q", "v").build());
    Snapshot snapshot = Snapshot.open(client, "leased", RowSet.ALL, CONF);
    ByteWriter lease = new ByteWriter();
    snapshot.splits(RowSet.ALL, 1, 1 << 20).get(0).lease().writeTo(lease);
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofHours(1));

    Lease.readFrom(new ByteReader(lease.toArray()), later).keep();
    snapshot.release();
    assertThatThrownBy(Lease.readFrom(new ByteReader(lease.toArray()), later)::keep)
        .isInstanceOf(EblaException.class);
  }

  @Test
  void aLoadRefusesADeleteThatCouldUncoverACollectedVersion() throws IOException {
    create("limited");
    RowMutation delete =
        RowMutation.builder("r").add(new Mutation.DeleteCells("f", Bytes.EMPTY, 5, 6)).build();
    try (BulkLoad load = BulkLoad.begin(client, "limited", CONF, LoadOptions.upsert())) {
      assertThatThrownBy(() -> load.add(delete)).hasMessageContaining("family 'f'");
    }
  }

  @Test
  void aLoadDeletesItsOwnCellsByTimeAsTheClientWouldOrRefuses() throws IOException {
    create("timed");
    try (BulkLoad load = BulkLoad.begin(client, "timed", CONF, LoadOptions.upsert())) {
      load.add(setThenDelete("kept", 1, 9));
      load.add(setThenDelete("deleted", 1, Long.MAX_VALUE));
      assertThatThrownBy(() -> load.add(setThenDelete("unknowable", 1, Long.MAX_VALUE - 1)))
          .hasMessageContaining("future");
      load.commit();
      assertThatThrownBy(() -> load.add(setThenDelete("late", 1, 9)))
          .hasMessageContaining("commits once");
    }

    assertThat(served("timed", RowSet.ALL))
        .extracting(row -> row.key().toUtf8())
        .containsExactly("kept");
  }

  @Test
  void aSnapshotTooLargeForItsLeaseHasAFile() throws IOException {
    String longKey = "m".repeat(9000);
    create("long", longKey);
    client.table("long").mutate(RowMutation.builder("r").set("f", "q", "v").build());
    JobSnapshot held = JobControl.of(client).openSnapshot("long", RowSet.ALL);
    assertThat(Path.of(held.root()).resolve(held.manifestFile()))
        .hasBinaryContent(held.manifest().sharedArray());

    Snapshot snapshot = Snapshot.open(client, "long", RowSet.ALL, CONF);
    assertThat(read(snapshot.splits(RowSet.ALL, 1, 1 << 20))).hasSize(1);
  }

  private static RowMutation setThenDelete(String row, long from, long to) {
    return RowMutation.builder(row)
        .set("g", "q", "v")
        .add(new Mutation.DeleteCells("g", Bytes.utf8("q"), from, to))
        .build();
  }

  private static void create(String table, String... splits) {
    client.admin().createTable(table, SCHEMA, Stream.of(splits).map(Bytes::utf8).toList());
  }

  private static List<Row> served(String table, RowSet rows) {
    List<Row> all = new ArrayList<>();
    client.table(table).scan(rows, Selection.ALL_VERSIONS).forEach(all::add);
    return all;
  }

  private static List<Row> read(List<Split> splits) throws IOException {
    List<Row> all = new ArrayList<>();
    for (Split split : splits) {
      try (SplitReader<Row> reader =
          SplitReader.ofRows(Split.decode(split.encode()), CONF, Selection.ALL_VERSIONS)) {
        for (Row row = reader.next(); row != null; row = reader.next()) {
          all.add(row);
        }
      }
    }
    return all;
  }
}
