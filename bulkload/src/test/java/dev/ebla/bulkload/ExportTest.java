package dev.ebla.bulkload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "08123",
          "NA",
          "=1+1",
          "-2+3",
          "@SUM(A1)",
          "\t=x",
          "\\x3Dx",
          "a,\"b\"\r\nc\td",
          "\uFEFF😀\0",
          "-5");

  @RegisterExtension final Fixture f = new Fixture();

  private static Map<String, List<Object>> samples() {
    Map<String, List<Object>> samples = new LinkedHashMap<>();
    samples.put("BOOLEAN", List.of(true, false));
    samples.put("BYTE", List.of(Byte.MIN_VALUE, Byte.MAX_VALUE));
    samples.put("SHORT", List.of(Short.MIN_VALUE));
    samples.put("INT", List.of(Integer.MIN_VALUE, 0));
    samples.put("LONG", List.of(Long.MIN_VALUE, Long.MAX_VALUE));
    samples.put("FLOAT", List.of(1.1f, -0f, Float.NaN, Float.MIN_VALUE));
    samples.put(
        "DOUBLE", List.of(0.1 + 0.2, -0d, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, 2e-3));
    samples.put("DECIMAL(18,18)", List.of(new BigDecimal("-0.999999999999999999")));
    samples.put(
        "DECIMAL(38,2)", List.of(new BigDecimal("-" + "9".repeat(36) + ".10"), BigDecimal.ZERO));
    samples.put("DATE", List.of(LocalDate.of(-44, 3, 15), LocalDate.of(12_345, 1, 1)));
    samples.put("TIME", List.of(LocalTime.MIDNIGHT, LocalTime.MAX));
    samples.put("TIMESTAMP", List.of(Instant.parse("1969-12-31T23:59:59.999999Z")));
    samples.put("TIMESTAMP_NTZ", List.of(LocalDateTime.of(1500, 1, 1, 0, 0)));
    samples.put("TIMESTAMP_NANOS", List.of(Instant.ofEpochSecond(0, Long.MIN_VALUE)));
    samples.put("TIMESTAMP_NTZ_NANOS", List.of(LocalDateTime.of(2025, 1, 1, 0, 0, 0, 1)));
    samples.put("PERIOD", List.of(Period.ofMonths(-14)));
    samples.put("DURATION", List.of(Duration.ofMillis(-1500)));
    samples.put("STRING", List.copyOf(TEXTS));
    samples.put(
        "BINARY",
        List.of(
            Bytes.wrap(new byte[] {0, -1, '\\', 'x', '4', '1'}), Bytes.utf8("=A1"), Bytes.EMPTY));
    samples.put(
        "ARRAY<ARRAY<DOUBLE>>",
        List.of(List.of(), Arrays.asList(null, List.of(), List.of(Double.NaN, 1.0))));
    samples.put("MAP<DATE,STRING>", List.of(Map.of(), Map.of(LocalDate.EPOCH, "\"")));
    samples.put("MAP<STRING,DURATION>", List.of(Map.of("a b", Duration.ZERO)));
    samples.put(
        "STRUCT<`a b`:BYTE,c:BINARY>",
        List.of(Map.of(), Map.of("a b", (byte) -1, "c", Bytes.ofLong(-1))));
    return samples;
  }

  private void fillWithEveryType() {
    TableSchema.Builder builder = TableSchema.builder().key("=k", ColumnType.INT);
    samples().keySet().forEach(type -> builder.column(type, ColumnType.parse(type)));
    TableSchema schema = builder.build();
    f.client.admin().createTable(f.table, schema, List.of());
    for (int row = 0; row <= TEXTS.size(); row++) {
      Map<String, Object> values = new HashMap<>(Map.of("=k", row));
      for (Map.Entry<String, List<Object>> sample : samples().entrySet()) {
        values.put(sample.getKey(), Iterables.get(sample.getValue(), row, null));
      }
      f.client.table(f.table).mutate(schema.requireTyped().upsert(values));
    }
  }

  private long export(String name, UnaryOperator<TableExport> options) throws IOException {
    return options.apply(TableExport.to(f.path(name), Fixture.CONF)).run(f.client, f.table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.parquet", "a.avro", "a.csv", "a.tsv.zst", "a.jsonl.gz"})
  void everyTypeComesBackAsItWas(String name) throws IOException {
    fillWithEveryType();
    assertThat(export(name, export -> export)).isEqualTo(TEXTS.size() + 1);
    String copy = f.loadAnew(f.input(name), load -> load.key("=k"));
    assertThat(f.types(copy)).isEqualTo(f.types(f.table));
    assertThat(f.values(copy)).isEqualTo(f.values(f.table));
  }

  @Test
  void textsStayTextInASpreadsheetAndComeBackFromACopy() throws IOException {
    f.load(f.file("in.csv", "k,v\n1,=1+1\n2,-2+3\n3,@SUM(A1)\n4,-5\n5,@ann\n"))
        .key("k")
        .run(f.client);
    export("out.csv", export -> export);
    String text = Files.readString(f.folder.resolve("out.csv"));
    assertThat(text).isEqualTo("k,v\n1,\\x3D1+1\n2,\\x2D2+3\n3,\\x40SUM(A1)\n4,-5\n5,@ann\n");
    assertThat(f.rows(f.loadAnew(f.file("copy.csv", text), load -> load.key("k"))))
        .isEqualTo(f.rows());
    export("plain.csv", TableExport::verbatim);
    assertThat(f.folder.resolve("plain.csv")).hasSameTextualContentAs(f.folder.resolve("in.csv"));
  }

  @Test
  void aFileIsReplacedOnlyOnRequestAndAStaleNoteOfTypesIsIgnored() throws IOException {
    f.load(f.file("in.csv", "k,v\n1,2\n")).key("k").run(f.client);
    assertThatThrownBy(() -> export("in.csv", export -> export))
        .hasMessageContaining("--overwrite");
    export("in.csv", TableExport::overwrite);
    assertThat(f.rows(f.loadAnew(f.file("in.csv", "k,v\n1,x\n"), load -> load.key("k"))))
        .containsExactly("1|x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.avro", "a.parquet", "a.csv", "a.jsonl"})
  void rawCellsKeepBinaryKeysAndAllVersions(String name) throws IOException {
    TableSchema schema =
        TableSchema.builder().family("a").family("b", new GcRule.MaxVersions(5), "cold").build();
    f.client.admin().createTable(f.table, schema, List.of());
    for (int row = 0; row < 3; row++) {
      RowMutation.Builder cells =
          RowMutation.builder(Bytes.wrap(new byte[] {(byte) (0x80 * row), 0, (byte) row}));
      for (int i = 0; i < 2500; i++) {
        cells.set(
            i % 2 == 0 ? "a" : "b",
            i < 6 ? Bytes.EMPTY : Bytes.ofLong(-i / 6),
            i,
            i == 0 ? Bytes.EMPTY : Bytes.ofLong(i));
      }
      f.client.table(f.table).mutate(cells.build());
    }
    assertThat(export(name, export -> export)).isEqualTo(7500);
    f.refused(FileLoad.of("absent", f.input(name), Fixture.CONF)).hasMessageContaining("--create");
    String copy = f.loadAnew(f.input(name).portionBytes(20_000), FileLoad::create);
    assertThat(f.schema(copy)).isEqualTo(f.schema(f.table));
    assertThat(f.cells(copy)).isEqualTo(f.cells(f.table));
  }

  @Test
  void aTypedTableAsCellsKeepsItsTimestampsAndItsRowOfNulls() throws IOException {
    fillWithEveryType();
    export("cells.avro", TableExport::cells);
    assertThat(f.cells(f.loadAnew(f.input("cells.avro"), FileLoad::create)))
        .hasSize(TEXTS.size() + 1)
        .isEqualTo(f.cells(f.table));
  }
}
