package dev.ebla.spark.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Spark's planning interfaces and Java's iterators allow no {@link IOException}. */
@FunctionalInterface
public interface Unchecked<T> {
  T get() throws IOException;

  static <T> T call(Unchecked<T> action) {
    try {
      return action.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
