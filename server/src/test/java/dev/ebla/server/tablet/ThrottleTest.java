package dev.ebla.server.tablet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleTest {
  private long now;

  @ParameterizedTest
  @CsvSource({"50, true, 2000", "25, true, 4000", "100, true, 1000", "25, false, 1000"})
  void aSecondOfWorkIsStretchedOnlyWhileOthersNeedTheMachine(
      int percent, boolean busy, long millis) {
    Throttle throttle = new Throttle(percent, () -> busy, () -> now, nanos -> now += nanos);
    for (int step = 0; step < 10_000; step++) {
      now += 100_000;
      throttle.pace();
    }
    assertThat(Duration.ofNanos(now)).hasMillis(millis);
  }
}
