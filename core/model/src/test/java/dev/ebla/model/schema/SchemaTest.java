package dev.ebla.model.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.SchemaCodec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SchemaTest {
  private static final Map<ColumnType, List<?>> ASCENDING =
      Map.of(
          ColumnType.BOOLEAN, List.of(false, true),
          ColumnType.SHORT, List.of(Short.MIN_VALUE, (short) -1, (short) 0, Short.MAX_VALUE),
          ColumnType.LONG, List.of(Long.MIN_VALUE, -2L, 0L, 3L, Long.MAX_VALUE),
          ColumnType.FLOAT, List.of(-1 / 0F, -2F, -1F, 0F, Float.MIN_VALUE, 1 / 0F, Float.NaN),
          ColumnType.DOUBLE, List.of(-1 / 0.0, -2.0, -1.0, 0.0, 0.5, 1 / 0.0, Double.NaN),
          ColumnType.TIMESTAMP, List.of(Instant.EPOCH.minusNanos(1000), Instant.EPOCH),
          ColumnType.STRING, List.of("", "\0", "\0\0", "\1", "a", "a\0", "ab", "é"));

  @Test
  void keysSortAsTheirPartsDoAndDecodeToThem() {
    ASCENDING.forEach(
        (type, values) -> {
          TypedSchema schema = TableSchema.builder().key("a", type).key("b", type).build().typed();
          List<Bytes> keys = new ArrayList<>();
          for (Object first : values) {
            for (Object second : values) {
              Bytes key = schema.encodeKey(List.of(first, second));
              assertThat(schema.decodeKey(key)).containsExactly(first, second);
              keys.add(key);
            }
          }
          assertThat(keys).as(type.name()).isSorted().doesNotHaveDuplicates();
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
            .build();
    TableDescriptor table = new TableDescriptor(7, "pages", schema);
    byte[] bytes = SchemaCodec.encode(table);

    assertThat(SchemaCodec.decode(bytes)).isEqualTo(table);
    bytes[0] = 2;
    assertThatThrownBy(() -> SchemaCodec.decode(bytes)).hasMessageContaining("format version 2");
  }
}
