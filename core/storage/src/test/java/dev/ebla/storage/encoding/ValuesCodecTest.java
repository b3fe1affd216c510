package dev.ebla.storage.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.storage.encoding.ValuesCodec.Hint;
import dev.ebla.storage.vector.Values;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ValuesCodecTest {
  @Test
  void integersOfEveryWidthStepAndTrendRoundTrip() {
    Random random = new Random(1);
    for (int round = 0; round < 4000; round++) {
      int shift = random.nextInt(64);
      long base = random.nextLong() >> random.nextInt(64);
      long step = random.nextBoolean() ? 1 : 1 + random.nextInt(1000);
      long[] values =
          random.longs(random.nextInt(400)).map(v -> base + step * (v >>> shift)).toArray();
      if (random.nextBoolean()) {
        Arrays.sort(values);
      }
      roundTrip(values, Hint.NONE);
    }
  }

  @Test
  void doublesComeBackBitForBit() {
    for (double odd :
        new double[] {-0.0, Double.NaN, Double.MIN_VALUE, 1e300, 0.1 + 0.2, -1 / 0.0, 0.125}) {
      roundTrip(
          DoubleStream.of(1.5, odd, 19.99).mapToLong(Double::doubleToRawLongBits).toArray(),
          Hint.DOUBLES);
    }
  }

  @Test
  void regularColumnsTakeAboutTheBitsThatTheyNeed() {
    long[] prices =
        new Random(1)
            .ints(4096, 0, 65536)
            .mapToLong(c -> Double.doubleToLongBits(c / 100.0))
            .toArray();
    long[] times =
        LongStream.range(0, 4096).map(i -> 1_800_000_000_000_000L + i * 1_000_000).toArray();

    assertThat(roundTrip(prices, Hint.DOUBLES)).isLessThan(4096 * 2 + 200);
    assertThat(roundTrip(times, Hint.NONE)).isLessThan(20);
  }

  /** Returns the encoded size. */
  private static int roundTrip(long[] values, Hint hint) {
    ByteWriter out = new ByteWriter();
    ValuesCodec.write(out, Values.ofNumbers(8, values), values.length, hint);
    ByteReader in = new ByteReader(out.toArray());
    assertThat(Arrays.copyOf(ValuesCodec.read(in, 8, values.length).numbers(), values.length))
        .isEqualTo(values);
    assertThat(in.remaining()).isZero();
    return out.size();
  }
}
