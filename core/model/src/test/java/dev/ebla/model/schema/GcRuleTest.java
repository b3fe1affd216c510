package dev.ebla.model.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GcRuleTest {
  private static final long MINUTE = 60_000_000;

  @Test
  void thinningKeepsTheNewestCellOfEachSpan() {
    String text = "thin=all:10m,1h:1d";
    GcRule rule = GcRule.parse(text);
    long now = 48 * 60 * MINUTE;

    List<Long> keptAges = new ArrayList<>();
    for (long age = 1; age < 48 * 60; age += 5) {
      long time = now - age * MINUTE;
      if (!rule.collects(0, time, now) && (age == 1 || !rule.thins(time + 5 * MINUTE, time, now))) {
        keptAges.add(age);
      }
    }

    assertThat(keptAges).hasSize(25).startsWith(1L, 6L, 61L, 121L).endsWith(23 * 60 + 1L);
    assertThat(rule).hasToString(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "thin=1h|is not a rule",
        "thin=2h:1d,3h:9d|a multiple of the spacing",
        "thin=1h:forever,2h:9d|a greater age",
        "thin=1h:1d or versions=3|does not combine",
        "thin=0s:1d|a whole number of seconds"
      })
  void aRuleThatCannotHoldIsRefused(String text, String message) {
    assertThatThrownBy(() -> GcRule.parse(text)).hasMessageContaining(message);
  }
}
