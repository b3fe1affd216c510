package dev.ebla.bulkload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.batch.load.Duplicates;
import dev.ebla.bulkload.engine.Engine;
import dev.ebla.bulkload.engine.LocalEngine;
import dev.ebla.bulkload.engine.MapReduceEngine;
import dev.ebla.bulkload.engine.SparkEngine;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every engine, and the local one both in memory and on disk, against one model. */
class EnginesTest {
  private static final int RECORDS = 30_000;

  @TempDir static Path scratch;
  private static SparkSession spark;

  @RegisterExtension final Fixture f = new Fixture();

  @AfterAll
  static void stopSpark() {
    if (spark != null) {
      spark.stop();
    }
  }

  private Engine engine(String name) {
    if (name.equals("spark") && spark == null) {
      spark =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.ui.enabled", false)
              .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
              .getOrCreate();
    }
    return switch (name) {
      case "memory" -> new LocalEngine(f.folder, 2, 1 << 30);
      case "disk" -> new LocalEngine(f.folder, 3, 1);
      case "spark" -> new SparkEngine(spark);
      default -> new MapReduceEngine(2);
    };
  }

  private FileLoad load(Input input, String engine) {
    Configuration conf = new Configuration(Fixture.CONF);
    conf.set("mapreduce.cluster.local.dir", scratch.resolve("local").toString());
    conf.set("mapreduce.jobtracker.staging.root.dir", scratch.resolve("staging").toString());
    conf.setInt("mapreduce.task.io.sort.mb", 8);
    return FileLoad.of(f.table, input, conf).engine(engine(engine));
  }

  @Test
  void localTasksRunAsTheirCaller() throws Exception {
    Task<String> whoAmI = _ -> UserGroupInformation.getCurrentUser().getUserName();
    PrivilegedExceptionAction<List<String>> job =
        () -> engine("memory").run(List.of(whoAmI), Fixture.CONF, (_, _) -> {});

    assertThat(UserGroupInformation.createRemoteUser("guest").doAs(job)).containsExactly("guest");
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "disk", "spark", "mapreduce"})
  void theLastOfEachKeyStandsInUnsignedOrder(String engine) throws IOException {
    Random random = new Random(5);
    SortedMap<Bytes, String> model = new TreeMap<>();
    int bad = 0;
    for (int file = 0; file < 2; file++) {
      StringBuilder text = new StringBuilder("b,a,note\n");
      for (int i = 0; i < RECORDS / 2; i++) {
        String key = List.of("a", "z", "é", "€").get(random.nextInt(4)) + random.nextInt(2500);
        String note = i % 7 == 0 ? null : "line\n" + random.nextInt(40);
        text.append(i)
            .append(',')
            .append(key)
            .append(',')
            .append(note == null ? "" : '"' + note + '"');
        if (i % 4001 == 0) {
          text.append(",extra");
          bad++;
        } else {
          model.put(Bytes.utf8(key), i + "|" + key + "|" + note);
        }
        text.append('\n');
      }
      f.file("in/part-" + file + ".csv", text.toString());
    }
    // Far more runs on disk than are ever opened at once.
    Input input = f.input("in").portionBytes(engine.equals("disk") ? 10_000 : 100_000);
    LoadResult result =
        load(input, engine)
            .key("a")
            .onDuplicate(Duplicates.LAST)
            .rejects(f.path("rejects"))
            .run(f.client);
    assertThat(f.rows()).isEqualTo(List.copyOf(model.values()));
    assertThat(result)
        .isEqualTo(new LoadResult(true, false, model.size(), bad, RECORDS - bad - model.size()));
    assertThat(Files.readAllLines(f.folder.resolve("rejects"))).hasSize(bad);
    try (Stream<Path> left = Files.list(f.folder)) {
      assertThat(left.map(path -> path.getFileName().toString()))
          .containsExactlyInAnyOrder("in", "rejects");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "disk", "spark", "mapreduce"})
  void aDuplicateInAnotherFileFailsTheLoadAndNamesItsKey(String engine) throws IOException {
    f.load(f.file("old.csv", "k,v\nold,1\n")).key("k").run(f.client);
    f.file("in/a.csv", "k,v\nx,1\ntwice,2\n");
    f.file("in/b.csv", "k,v\ny,1\ntwice,3\n");
    f.refused(load(f.input("in"), engine))
        .hasMessageContainingAll("[twice]", "--on-duplicate last");
    assertThat(f.rows()).containsExactly("old|1");
    assertThat(f.client.admin().loads(f.table)).noneMatch(load -> !load.committed());
  }

  @Test
  void rawCellsAreSortedInTheEnginesOwnFolder() throws IOException {
    f.client.admin().createTable(f.table, TableSchema.builder().family("f").build(), List.of());
    f.load(f.file("a.csv", "k,v\nx,1\n")).key("k").run(f.client);
    TableExport.to(f.path("cells.avro"), Fixture.CONF).run(f.client, f.table);
    Path absent = f.folder.resolve("absent");
    assertThatThrownBy(
            () -> f.load(f.input("cells.avro")).engine(new LocalEngine(absent)).run(f.client))
        .hasMessageContaining(absent.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "disk", "spark", "mapreduce"})
  @Tag("slow")
  void aLargeLoadIntoANewTableChoosesItsTablets(String engine) throws IOException {
    Random random = new Random(9);
    try (Writer out = Files.newBufferedWriter(f.folder.resolve("big.csv"))) {
      out.write("k,v\n");
      for (int i = 0; i < 50_000; i++) {
        out.write(i * 7919L % 50_000 + ",x" + new BigInteger(4000, random).toString(16) + "\n");
      }
    }
    load(f.input("big.csv").portionBytes(4 << 20), engine).key("k").run(f.client);
    assertThat(f.client.admin().tablets(f.table)).hasSizeGreaterThan(1);
    assertThat(f.values(f.table).stream().map(row -> row.get("k")).toList())
        .isEqualTo(LongStream.range(0, 50_000).boxed().toList());
  }
}
