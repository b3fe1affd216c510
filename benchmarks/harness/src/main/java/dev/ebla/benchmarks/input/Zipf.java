package dev.ebla.benchmarks.input;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/** A pool of strings drawn with Zipf exponent 1. */
final class Zipf {
  private final String[] values;
  private final double[] cumulative;

  Zipf(int size, IntFunction<String> value) {
    values = new String[size];
    cumulative = new double[size];
    double sum = 0;
    for (int i = 0; i < size; i++) {
      values[i] = value.apply(i);
      sum += 1.0 / (i + 1);
      cumulative[i] = sum;
    }
  }

  static Zipf of(String... values) {
    return new Zipf(values.length, i -> values[i]);
  }

  /** Random lower-case letters. */
  static String word(SplittableRandom random, int minLength, int maxLength) {
    int[] letters = random.ints(random.nextInt(minLength, maxLength + 1), 'a', 'z' + 1).toArray();
    return new String(letters, 0, letters.length);
  }

  String draw(SplittableRandom random) {
    int at = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[values.length - 1]));
    return values[at < 0 ? -at - 1 : at];
  }
}
