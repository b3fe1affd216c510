package dev.ebla.bulkload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.schema.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ParquetLoadTest {
  @RegisterExtension final Fixture f = new Fixture();

  /** With tiny dictionaries and row groups, so that a column changes its encoding on the way. */
  private Input parquet(String name, String columns, int rows, BiConsumer<Group, Integer> fill)
      throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { required int32 k; " + columns + " }");
    try (ParquetWriter<Group> out =
        ExampleParquetWriter.builder(new LocalOutputFile(f.folder.resolve(name)))
            .withType(schema)
            .withDictionaryPageSize(1024)
            .withPageRowCountLimit(500)
            .withRowGroupRowCountLimit(6000)
            .build()) {
      for (int row = 0; row < rows; row++) {
        Group group = new SimpleGroup(schema).append("k", row);
        fill.accept(group, row);
        out.write(group);
      }
    }
    return f.input(name);
  }

  @Test
  void dictionariesPlainPagesAndNullsMix() throws IOException {
    IntFunction<String> text =
        row ->
            row % 5 == 0 ? null : row % 6000 < 5000 ? "s" + (row / 6000 + row % 3) : "unique" + row;
    Input input =
        parquet(
            "a.parquet",
            "optional binary s (STRING); optional double x;",
            15_000,
            (group, row) -> {
              if (text.apply(row) != null) {
                group.append("s", text.apply(row)).append("x", row / 2.0);
              }
            });
    f.load(input.portionBytes(1)).key("k").rowNumber("n").run(f.client);
    assertThat(f.rows())
        .isEqualTo(
            IntStream.range(0, 15_000)
                .mapToObj(i ->
                    (i + 1) + "|" + i + "|" + text.apply(i) + "|" + (i % 5 == 0 ? null : i / 2.0))
                .toList());
  }

  @Test
  void logicalTypesMap() throws IOException {
    String columns =
        """
        required int32 u (INTEGER(32,false)); required int64 big (INTEGER(64,false));
        required int32 d (DECIMAL(5,2)); required int64 ms (TIMESTAMP(MILLIS,true));
        required int64 ns (TIMESTAMP(NANOS,false)); required int96 old;
        required fixed_len_byte_array(16) id (UUID);
        """;
    Input input =
        parquet(
            "a.parquet",
            columns,
            1,
            (group, row) ->
                group
                    .append("u", -1)
                    .append("big", -1L)
                    .append("d", -150)
                    .append("ms", -1L)
                    .append("ns", 1L)
                    .append("old", new NanoTime(2_440_589, 2000))
                    .append("id", Binary.fromString("0123456789abcdef")));
    f.load(input).key("k").run(f.client);
    assertThat(f.types(f.table))
        .isEqualTo(
            "k INT, u LONG, big DECIMAL(20,0), d DECIMAL(5,2), ms TIMESTAMP, ns TIMESTAMP_NTZ_NANOS, old TIMESTAMP, id STRING");
    assertThat(f.rows())
        .containsExactly(
            "0|4294967295|18446744073709551615|-1.50|1969-12-31T23:59:59.999Z|1970-01-01T00:00:00.000000001|1970-01-02T00:00:00.000002Z|30313233-3435-3637-3839-616263646566");
  }

  @Test
  void anInt96IsNeverRounded() throws IOException {
    Input input =
        parquet(
            "a.parquet",
            "required int96 t;",
            2,
            (group, row) -> group.append("t", new NanoTime(2_440_588, row)));
    f.refused(f.load(input).key("k")).hasMessageContainingAll("record 2", "TIMESTAMP_NANOS");
    f.load(input).key("k").type("t", ColumnType.TIMESTAMP_NANOS).run(f.client);
    assertThat(f.rows()).endsWith("1|1970-01-01T00:00:00.000000001Z");
  }

  @Test
  void olderFormsOfListsAreLists() throws IOException {
    String columns =
        """
        repeated int32 bare;
        optional group two (LIST) { repeated int32 array; }
        optional group structs (LIST) { repeated group array { required int32 a; } }
        """;
    Input input =
        parquet(
            "a.parquet",
            columns,
            2,
            (group, row) -> {
              if (row == 0) {
                group.append("bare", 1).append("bare", 2).addGroup("two").append("array", 3);
                group.addGroup("structs").addGroup("array").append("a", 4);
              }
            });
    f.load(input).key("k").run(f.client);
    assertThat(f.rows()).containsExactly("0|[1, 2]|[3]|[{a=4}]", "1|[]|null|null");
  }

  @Test
  void filesOfDifferentTypesWidenOrAreRefused() throws IOException {
    parquet("a.parquet", "required int32 v;", 1, (group, row) -> group.append("v", 1));
    parquet("b.parquet", "required int64 v;", 1, (group, row) -> group.append("v", 1L << 40));
    parquet("c.parquet", "required binary v;", 1, (group, row) -> group.append("v", "7"));
    f.refused(f.load(f.input("*.parquet")).rowNumber("n"))
        .hasMessageContainingAll("c.parquet", "--type v=");
    f.load(f.input("[ab].parquet")).rowNumber("n").run(f.client);
    f.load(f.file("d.parquet", Files.readAllBytes(f.folder.resolve("c.parquet"))))
        .rowNumber("n")
        .run(f.client);
    assertThat(f.rows()).containsExactly("1|0|7", "2|0|1099511627776");
  }

  @Test
  void aDamagedPageIsRefused() throws IOException {
    parquet("a.parquet", "", 400, (group, row) -> {});
    byte[] bytes = Files.readAllBytes(f.folder.resolve("a.parquet"));
    bytes[500] ^= 1;
    f.refused(f.load(f.file("a.parquet", bytes)).key("k"))
        .hasMessageContaining("a.parquet cannot be read");
  }
}
