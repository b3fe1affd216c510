package dev.ebla.cli.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.TableSchema;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTextTest {
  private final TableSchema schema =
      TableSchema.builder().key("site", ColumnType.STRING).key("day", ColumnType.DATE).build();
  private final KeyText keys = new KeyText(schema);

  @Test
  void aCommaInsideAPartIsEscaped() {
    Bytes key = schema.requireTyped().encodeKey(List.of("a,b", LocalDate.of(2025, 1, 31)));

    assertThat(keys.showRow(key)).isEqualTo("a\\x2Cb,2025-01-31");
    assertThat(keys.parseRow("a\\x2Cb,2025-01-31")).isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ex|true",
        "example|true",
        "example,|true",
        "ex,|false",
        "example,2025-01-31|true",
        "example,2025-01-30|false",
        "examples|false"
      })
  void aPrefixMatchesAsTheKeysTextWould(String prefix, boolean matches) {
    RowRange rows = RowRange.prefix(keys.parsePrefix(prefix));

    assertThat(rows.contains(keys.parseRow("example,2025-01-31"))).isEqualTo(matches);
  }

  @Test
  void aBoundShowsAsManyPartsAsItHas() {
    assertThat(keys.showBound(keys.parseBound("example"))).isEqualTo("example");
    assertThat(keys.showBound(Bytes.utf8("ex"))).isEqualTo(Bytes.utf8("ex"));
  }

  @ParameterizedTest
  @CsvSource({
    "BOOLEAN, TRUE, true",
    "BYTE, -128, -128",
    "LONG, 9223372036854775807, 9223372036854775807",
    "DOUBLE, 1e3, 1000.0",
    "FLOAT, -Infinity, -Infinity",
    "TIMESTAMP, 2025-01-31, 2025-01-31T00:00:00Z",
    "TIMESTAMP, 2025-01-31 12:30:05, 2025-01-31T12:30:05Z",
    "TIMESTAMP, 2025-01-31T12:30+02:00, 2025-01-31T10:30:00Z",
    "TIMESTAMP, 1969-12-31T23:59:59.999999Z, 1969-12-31T23:59:59.999999Z"
  })
  void readsEachType(ColumnType type, String typed, String shown) {
    KeyText single = new KeyText(TableSchema.builder().key("k", type).build());

    assertThat(single.showRow(single.parseRow(typed))).hasToString(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "BOOLEAN, yes",
    "BYTE, 128",
    "INT, 1.5",
    "FLOAT, 1e39",
    "DATE, 2025-02-30",
    "DATE, +99999999-01-01",
    "TIMESTAMP, 2025-02-30T00:00:00Z",
    "TIMESTAMP, 2025-01-31T00:00:00.0000001Z",
    "STRING, \\xFF"
  })
  void refusesWhatATypeCannotHold(ColumnType type, String typed) {
    KeyText single = new KeyText(TableSchema.builder().key("k", type).build());

    assertThatIllegalArgumentException()
        .isThrownBy(() -> single.parseRow(typed))
        .withMessageContaining("does not fit column 'k'");
  }
}
