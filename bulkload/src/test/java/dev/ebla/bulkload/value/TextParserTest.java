package dev.ebla.bulkload.value;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.schema.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextParserTest {
  private static Object parse(ColumnType type, Spelling spelling, String text) {
    return type.decode(new TextParser(type, spelling).parse(text));
  }

  @Test
  void numbersAndTimesAreReadAsTheJdkReadsThem() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String number =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
              .toPlainString();
      assertThat(parse(ColumnType.DOUBLE, Spelling.PLAIN, number))
          .isEqualTo(Double.valueOf(number));
      OffsetDateTime time =
          Instant.ofEpochSecond(random.nextLong() >> 24, random.nextInt(1_000_000_000))
              .atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-48, 48) * 900));
      assertThat(parse(ColumnType.TIMESTAMP_NANOS, Spelling.PLAIN, time.toString()))
          .isEqualTo(time.toInstant());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          BYTE => 128
          LONG => 9223372036854775808
          LONG => 1.5
          LONG => 1e9999
          FLOAT => 1e39
          DOUBLE => 1d
          DOUBLE => 1,5
          DECIMAL(4,2) => 100
          DECIMAL(4,2) => 0.001
          DATE => 2024-01-01 00:00:01
          DATE => 01/02/2024
          TIMESTAMP => 2024-01-01T00:00:00.0000001Z
          TIMESTAMP_NTZ => 2024-01-01T00:00:00Z
          BOOLEAN => 2
          ARRAY<INT> => [1] x
          STRUCT<a:INT> => {"b":1}
          MAP<INT,INT> => {"1":1,"01":2}
          """)
  void nothingIsRoundedOrCutOff(String type, String text) {
    assertThatThrownBy(() -> parse(ColumnType.parse(type), Spelling.PLAIN, text))
        .isInstanceOf(BadValueException.class);
  }

  @Test
  void otherSpellingsAreReadOnRequest() {
    Spelling french =
        Spelling.PLAIN
            .withNumbersLike("1 234,5")
            .withDatesLike("d/M/yyyy")
            .in(ZoneId.of("Europe/Paris"));
    assertThat(parse(ColumnType.decimal(9, 2), french, "-1\u00A0234\u202F567,5"))
        .isEqualTo(new BigDecimal("-1234567.50"));
    assertThat(parse(ColumnType.TIMESTAMP, french, "1/7/2024 9:30"))
        .isEqualTo(Instant.parse("2024-07-01T07:30:00Z"));
    assertThatThrownBy(() -> parse(ColumnType.DOUBLE, french, "12 34"))
        .isInstanceOf(BadValueException.class);
    assertThatThrownBy(() -> parse(ColumnType.TIMESTAMP, french, "27/10/2024 2:30"))
        .hasMessageContaining("happened 2 times");
    assertThat(
            parse(
                ColumnType.TIMESTAMP_NTZ,
                Spelling.PLAIN.withDatesLike("M/d/yy h:mm a"),
                "1/2/24 3:04 PM"))
        .isEqualTo(LocalDateTime.of(2024, 1, 2, 15, 4));
  }

  @Test
  void everyTextComesBackFromItsGuard() {
    Random random = new Random(2);
    List<String> pieces =
        List.of("=", "-", "+", "@", "\t", "\\", "x", "5C", "3D", "\\x", "40", "1", "a", "(");
    for (int i = 0; i < 50_000; i++) {
      String text =
          random.ints(random.nextInt(7), 0, pieces.size()).mapToObj(pieces::get).collect(joining());
      assertThat(Formulas.unguard(Formulas.guard(text))).isEqualTo(text);
      assertThat(Formulas.guard(text)).doesNotMatch("(?s)\\s*(=.+|[-+@].*\\(.*)");
    }
  }
}
