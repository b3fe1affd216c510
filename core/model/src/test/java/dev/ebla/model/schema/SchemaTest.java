package dev.ebla.model.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.SchemaCodec;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchemaTest {
  private static final Map<ColumnType, List<?>> ASCENDING =
      Map.of(
          ColumnType.BOOLEAN,
          List.of(false, true),
          ColumnType.SHORT,
          List.of(Short.MIN_VALUE, (short) -1, (short) 0, Short.MAX_VALUE),
          ColumnType.LONG,
          List.of(Long.MIN_VALUE, -2L, 0L, 3L, Long.MAX_VALUE),
          ColumnType.FLOAT,
          List.of(-1 / 0F, -2F, -1F, 0F, Float.MIN_VALUE, 1 / 0F, Float.NaN),
          ColumnType.DOUBLE,
          List.of(-1 / 0.0, -2.0, -1.0, 0.0, 0.5, 1 / 0.0, Double.NaN),
          ColumnType.TIMESTAMP,
          List.of(Instant.EPOCH.minusNanos(1000), Instant.EPOCH),
          ColumnType.decimal(4, 2),
          decimals("-99.99", "-0.01", "0.00", "99.99"),
          ColumnType.decimal(38, 0),
          decimals("-" + "9".repeat(38), "-1", "0", "9".repeat(38)),
          ColumnType.TIMESTAMP_NANOS,
          List.of(Instant.EPOCH.minusNanos(1), Instant.EPOCH, Instant.MAX),
          ColumnType.STRING,
          List.of("", "\0", "\0\0", "\1", "a", "a\0", "ab", "é"));

  private static List<BigDecimal> decimals(String... texts) {
    return Stream.of(texts).map(BigDecimal::new).toList();
  }

  @Test
  void typesAndNestedValuesRoundTripAndWhatDoesNotFitIsRefused() {
    String text =
        "STRUCT<`a ``b`:ARRAY<DECIMAL(20,1)>,m:MAP<STRING AS `varchar(2)`,DURATION>,p:PERIOD>";
    ColumnType type = ColumnType.parse(text.replace("ARRAY<", " array < "));
    assertThat(type).hasToString(text);
    Map<String, Object> value = new HashMap<>();
    value.put("a `b", Arrays.asList(new BigDecimal("-1.5"), null));
    value.put("m", Map.of("", Duration.of(Long.MIN_VALUE, ChronoUnit.MICROS)));
    value.put("p", null);
    assertThat(type.decode(type.encode(value))).isEqualTo(value);

    for (String bad :
        List.of("", "INT INT", "ARRAY", "MAP<INT>", "DECIMAL(39)", "ARRAY<".repeat(9999))) {
      assertThatThrownBy(() -> ColumnType.parse(bad)).isInstanceOf(IllegalArgumentException.class);
    }
    for (BigDecimal misfit : decimals("100", "0.001", "1e999999999")) {
      assertThatThrownBy(() -> ColumnType.decimal(4, 2).encode(misfit))
          .hasMessageContaining("cannot hold");
    }
    TypedSchema schema =
        TableSchema.builder().key("k", ColumnType.INT).column("v", type).build().typed();
    assertThatThrownBy(() -> schema.checkCell("d", Bytes.utf8("v"), Bytes.utf8("text")))
        .hasMessageContaining("column 'v'");
  }

  @Test
  void aSaltSpreadsKeysAndRangesStillFindThem() {
    for (int parts = 1; parts <= 2; parts++) {
      TypedSchema schema =
          TableSchema.builder()
              .key("t", ColumnType.LONG)
              .key("s", ColumnType.STRING)
              .salt(new Salt(7, parts))
              .build()
              .typed();
      RowSet between = schema.rowsBetween(List.of(255L, "b"), List.of(300L));
      RowSet with = schema.rowsWith(List.of(255L));
      int[] rows = new int[7];
      for (long t = 0; t < 700; t++) {
        for (String s : List.of("a", "b")) {
          Bytes key = schema.encodeKey(List.of(t, s));
          rows[key.sharedArray()[0]]++;
          assertThat(schema.decodeKey(key)).containsExactly(t, s);
          assertThat(with.intersect(RowRange.row(key)).isEmpty()).isEqualTo(t != 255);
          assertThat(!between.intersect(RowRange.row(key)).isEmpty())
              .isEqualTo(t == 255 ? s.equals("b") : t > 255 && t < 300);
        }
      }
      assertThat(Arrays.stream(rows)).allMatch(count -> count > 150 && count < 250);
      assertThat(with.ranges()).hasSize(parts == 1 ? 1 : 7);
      assertThat(schema.bucketStarts()).hasSize(6);
      byte[] misplaced = schema.encodeKey(List.of(1L, "a")).toArray();
      misplaced[0]++;
      assertThatThrownBy(() -> schema.decodeKey(Bytes.wrap(misplaced)))
          .hasMessageContaining("salt");
      assertThatThrownBy(() -> schema.encodeKey(List.of())).hasMessageContaining("salted");
    }
  }

  @Test
  void keysSortAsTheirPartsDoAndDecodeToThem() {
    ASCENDING.forEach((type, values) -> {
      TypedSchema schema = TableSchema.builder().key("a", type).key("b", type).build().typed();
      List<Bytes> keys = new ArrayList<>();
      for (Object first : values) {
        for (Object second : values) {
          Bytes key = schema.encodeKey(List.of(first, second));
          assertThat(schema.decodeKey(key)).containsExactly(first, second);
          keys.add(key);
        }
      }
      assertThat(keys).as(type.toString()).isSorted().doesNotHaveDuplicates();
    });
  }

  @Test
  void wrongKeysAndValuesAreRefusedByName() {
    TypedSchema schema =
        TableSchema.builder()
            .key("site", ColumnType.STRING)
            .column("hits", ColumnType.LONG)
            .build()
            .typed();

    assertThatThrownBy(() -> schema.decodeKey(Bytes.utf8("plain")))
        .hasMessageContaining("site STRING");
    assertThatThrownBy(() -> schema.upsert(Map.of("hits", 1L)))
        .hasMessageContaining("'site' must not be null");
    assertThatThrownBy(() -> schema.upsert(Map.of("site", "a", "hits", 1)))
        .hasMessageContaining("'hits' takes a Long");
    assertThatThrownBy(() -> schema.upsert(Map.of("site", "a", "hit", 1L)))
        .hasMessageContaining("'hit'");
  }

  @Test
  void rulesParseAndCollect() {
    GcRule rule = GcRule.parse("Versions=3 or (versions=1 and age=120m)");
    long hour = 3_600_000_000L;

    assertThat(rule).hasToString("(versions=3 or (versions=1 and age=2h))");
    assertThat(rule.collects(0, 0, 9 * hour)).isFalse();
    assertThat(rule.collects(1, 7 * hour, 9 * hour)).isFalse();
    assertThat(rule.collects(1, 7 * hour - 1, 9 * hour)).isTrue();
    assertThat(rule.collects(3, 9 * hour, 9 * hour)).isTrue();
    for (String bad : List.of("", "age=3", "all or all and all", "(all", "(".repeat(9999))) {
      assertThatThrownBy(() -> GcRule.parse(bad)).hasMessageContaining("is not a rule");
    }
  }

  @Test
  void aDescriptionRoundTripsAndALaterVersionIsRefused() {
    TableSchema schema =
        TableSchema.builder()
            .family("links", GcRule.parse("versions=2 or age=9d"), "cold")
            .group("cold", StorageOptions.ROWS.withCodec(StorageOptions.Codec.LZ4))
            .column("size", ColumnType.INT)
            .key("url", ColumnType.STRING)
            .map("out", ColumnType.STRING, ColumnType.INT, "links")
            .salt(4)
            .build();
    TableDescriptor table = new TableDescriptor(7, "pages", schema);
    byte[] bytes = SchemaCodec.encode(table);

    assertThat(SchemaCodec.decode(bytes)).isEqualTo(table);
    bytes[0] = 2;
    assertThatThrownBy(() -> SchemaCodec.decode(bytes)).hasMessageContaining("format version 2");
  }
}
