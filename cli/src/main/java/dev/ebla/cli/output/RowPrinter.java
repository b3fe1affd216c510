package dev.ebla.cli.output;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows as they come, in bounded memory. Closing it prints what it has held back, and leaves
 * the writer open.
 *
 * <p>A value is null, a {@code Boolean}, a {@code Number}, {@code Bytes}, a {@code List} or {@code
 * Map} of values, or anything whose {@code toString} is its text, such as a {@code LocalDate}.
 */
public interface RowPrinter extends Closeable {
  /** Prints one value for each column. */
  void print(List<? extends @Nullable Object> values) throws IOException;

  default void printRow(@Nullable Object... values) throws IOException {
    print(Arrays.<@Nullable Object>asList(values));
  }
}
