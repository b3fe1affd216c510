package dev.ebla.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.client.Table;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.Test;

class AvroInputTest extends JobFixture {
  private record Example(String type, Object value, String avro) {}

  @Test
  void everyTypeSurvivesAvrosOwnWriterAndReader() throws Exception {
    List<Example> examples =
        List.of(
            new Example("BOOLEAN", true, "true"),
            new Example("BYTE", (byte) -1, "-1"),
            new Example("SHORT", (short) -2, "-2"),
            new Example("INT", -3, "-3"),
            new Example("LONG", Long.MIN_VALUE, "-9223372036854775808"),
            new Example("FLOAT", -0.0f, "-0.0"),
            new Example("DOUBLE", Double.NaN, "NaN"),
            new Example("DECIMAL(9,2)", new BigDecimal("0.65"), "A"),
            new Example("DECIMAL(30,2)", new BigDecimal("0.66"), "B"),
            new Example("DATE", LocalDate.of(1969, 12, 31), "-1"),
            new Example("TIME", LocalTime.ofNanoOfDay(7), "7"),
            new Example("TIMESTAMP", Instant.ofEpochSecond(-1), "-1000000"),
            new Example("TIMESTAMP_NTZ", LocalDateTime.of(1970, 1, 1, 0, 0, 2), "2000000"),
            new Example(
                "TIMESTAMP_NANOS",
                Instant.parse("9999-01-01T00:00:00.000000001Z"),
                "9999-01-01T00:00:00.000000001Z"),
            new Example(
                "TIMESTAMP_NTZ_NANOS", LocalDateTime.of(1, 1, 1, 0, 0, 1), "0001-01-01T00:00:01"),
            new Example("PERIOD", Period.of(1, 2, 0), "14"),
            new Example("DURATION", Duration.ofSeconds(-3), "-3000000"),
            new Example("STRING", "żółw", "żółw"),
            new Example("BINARY", Bytes.utf8("raw"), "raw"),
            new Example("ARRAY<INT>", Arrays.asList(1, null), "[1, null]"),
            new Example("MAP<STRING,LONG>", Map.of("a", 1L), "{a=1}"),
            new Example("MAP<INT,STRING>", Map.of(1, "a"), "[{\"key\": 1, \"value\": \"a\"}]"),
            new Example(
                "STRUCT<a:INT,b:STRUCT<c:DATE>>", Map.of("a", 1), "{\"a\": 1, \"b\": null}"));
    assertThat(examples.stream().map(each -> ColumnType.parse(each.type()).kind()))
        .contains(ColumnType.Kind.values());
    TableSchema.Builder builder = TableSchema.builder().key("1st key", ColumnType.INT);
    Map<String, Object> full = new HashMap<>(Map.of("1st key", 1));
    for (int i = 0; i < examples.size(); i++) {
      builder.column("c" + i, ColumnType.parse(examples.get(i).type()));
      full.put("c" + i, examples.get(i).value());
    }
    TypedSchema typed =
        client.admin().createTable("all-types", builder.build(), List.of()).schema().requireTyped();
    client
        .table("all-types")
        .mutateAll(List.of(typed.upsert(full), typed.upsert(Map.of("1st key", 2))));

    List<GenericRecord> records = records(in -> in.table("all-types").asAvro());

    assertThat(records).extracting(record -> record.get("_x31st_x20key")).containsExactly(1, 2);
    for (int i = 0; i < examples.size(); i++) {
      Object value = records.get(0).get("c" + i);
      assertThat(value instanceof ByteBuffer bytes ? UTF_8.decode(bytes) : value)
          .as(examples.get(i).type())
          .hasToString(examples.get(i).avro());
      assertThat(records.get(1).get("c" + i)).isNull();
    }
  }

  @Test
  void givesNamedFieldsFiltersOnOthersAndGivesChanges() throws Exception {
    TableSchema schema =
        TableSchema.builder()
            .key("site", ColumnType.STRING)
            .column("hits", ColumnType.LONG)
            .column("owner", ColumnType.STRING)
            .build();
    TypedSchema typed =
        client.admin().createTable("sites", schema, List.of()).schema().requireTyped();
    Table table = client.table("sites");
    table.mutate(typed.upsert(Map.of("site", "a", "hits", 1L, "owner", "x")));
    table.mutate(typed.upsert(Map.of("site", "b", "owner", "y")));
    Selection ownedByX = Selection.NEWEST.where(Filter.rowsWith(Filter.value(Bytes.utf8("x"))));

    assertThat(records(in -> in.table("sites").asAvro("hits", "site")))
        .hasToString("[{\"hits\": 1, \"site\": \"a\"}, {\"hits\": null, \"site\": \"b\"}]");
    assertThat(records(in -> in.table("sites").selection(ownedByX).asAvro("hits")))
        .hasToString("[{\"hits\": 1}]");
    assertThatThrownBy(() -> records(in -> in.table("sites").asAvro("absent")))
        .hasMessageContaining("absent");

    client.admin().createSnapshot("sites", "before");
    table.mutate(typed.upsert(Map.of("site", "c", "hits", 3L)));
    assertThat(records(in -> in.table("sites").changesSince("before").asAvro("hits")))
        .hasToString("[{\"before\": null, \"after\": {\"hits\": 3}}]");
  }

  @Test
  void aRawTablesRecordsHaveItsCells() throws Exception {
    create("raw").mutate(RowMutation.builder("r").set("f", COLUMN, 7, Bytes.utf8("v")).build());

    assertThat(records(in -> in.table("raw").asAvro()))
        .hasToString(
            "[{\"key\": \"r\", \"cells\": [{\"family\": \"f\", \"qualifier\": \"q\", \"timestamp\": 7, \"value\": \"v\"}]}]");
  }

  /** The records, each written and read back under the schema that the job was given. */
  private static List<GenericRecord> records(UnaryOperator<EblaInputFormat.Builder> choices)
      throws Exception {
    Job job = job(null);
    choices.apply(input(job)).apply();
    Schema schema = new Schema.Parser().parse(EblaAvroInputFormat.schema(job).toString());
    List<Object> given = new ArrayList<>();
    read(job, given::add);
    List<GenericRecord> records = new ArrayList<>();
    for (Object record : given) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
      new GenericDatumWriter<>(schema).write(record, encoder);
      records.add(
          new GenericDatumReader<GenericRecord>(schema)
              .read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null)));
    }
    return records;
  }
}
