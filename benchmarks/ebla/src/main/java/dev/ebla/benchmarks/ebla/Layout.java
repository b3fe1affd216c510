package dev.ebla.benchmarks.ebla;

import dev.ebla.model.schema.StorageOptions;
import java.util.Locale;

/** The values of the table property {@code layout}. */
enum Layout {
  COLUMNS,
  ROWS;

  StorageOptions options() {
    return this == COLUMNS ? StorageOptions.COLUMNS : StorageOptions.ROWS;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
