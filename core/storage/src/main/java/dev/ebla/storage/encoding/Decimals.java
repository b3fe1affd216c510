package dev.ebla.storage.encoding;

/** Doubles such as prices, which are small integers over a power of ten and pack as those. */
final class Decimals {
  static final int NONE = -1;

  private static final double[] POWERS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};

  private Decimals() {}

  /** Fills {@code scaled} and returns the exponent if every double comes back bit for bit. */
  static int scale(long[] doubleBits, int count, long[] scaled) {
    int exponent = 0;
    int done = 0;
    while (done < count) {
      scaled[done] = (long) Math.rint(Double.longBitsToDouble(doubleBits[done]) * POWERS[exponent]);
      if (bitsOf(scaled[done], POWERS[exponent]) == doubleBits[done]) {
        done++;
      } else if (++exponent < POWERS.length) {
        done = 0;
      } else {
        return NONE;
      }
    }
    return exponent;
  }

  static long[] unscale(long[] scaled, int count, int exponent) {
    double power = POWERS[exponent];
    long[] doubleBits = new long[count];
    for (int i = 0; i < count; i++) {
      doubleBits[i] = bitsOf(scaled[i], power);
    }
    return doubleBits;
  }

  private static long bitsOf(long scaled, double power) {
    return Double.doubleToRawLongBits((double) scaled / power);
  }
}
