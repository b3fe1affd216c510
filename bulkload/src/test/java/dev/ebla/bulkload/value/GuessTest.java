package dev.ebla.bulkload.value;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.ebla.model.schema.ColumnType;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuessTest {
  private static ColumnType typeOf(List<String> values) {
    Guess all = new Guess();
    for (String value : values) {
      Guess one = new Guess();
      new Guesser(Spelling.PLAIN).addField(one, value.toCharArray(), 0, value.length());
      all.add(one);
    }
    Guess together = new Guess();
    values.forEach(
        v -> new Guesser(Spelling.PLAIN).addField(together, v.toCharArray(), 0, v.length()));
    assertThat(together.type("c")).isEqualTo(all.type("c"));
    return all.type("c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          1|-9223372036854775808| 7 => LONG
          1|−3 => LONG
          1|08123 => STRING
          1|0E8 => STRING
          1|NA => STRING
          1|+4420 => STRING
          NaN|Inf => STRING
          192.168.0.1|10.0.0.1 => STRING
          1|2.50|1e-05|1.5E3|NaN|0.30000000000000004 => DOUBLE
          9007199254740993|0.5 => DECIMAL(38,1)
          9223372036854775808 => DECIMAL(38,0)
          0.12345678901234567890123 => DECIMAL(38,23)
          1.0e999 => STRING
          true|FALSE => BOOLEAN
          true|1 => STRING
          2024-02-29|2012/01/01 => DATE
          2023-02-29 => STRING
          12:30:00 => TIME
          12:30 => STRING
          2024-01-01 10:00|2024-01-01T10:00:00.123456 => TIMESTAMP_NTZ
          2024-01-01T10:00:00Z|2024-01-01 10:00:00+0530|2024-01-01 10:00:00 UTC => TIMESTAMP
          2024-01-01T10:00:00.123456789Z => TIMESTAMP_NANOS
          2024-01-01T10:00:00Z|2024-01-01T10:00:00 => STRING
          """)
  void aTypeIsInferredOnlyWhereItLosesNothing(String values, String type) {
    List<String> texts = List.of(values.split("\\|"));
    assertThat(typeOf(texts)).hasToString(type);
    assertThat(typeOf(Lists.reverse(texts))).hasToString(type);
    texts.forEach(new TextParser(ColumnType.parse(type), Spelling.PLAIN)::parse);
  }
}
