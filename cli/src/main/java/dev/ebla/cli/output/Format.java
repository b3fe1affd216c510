package dev.ebla.cli.output;

import java.io.Writer;
import java.util.List;

/** The ways to print rows. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  /** Starts printing rows with these columns. */
  public RowPrinter open(Writer out, List<String> columns) {
    return switch (this) {
      case TABLE -> new TablePrinter(out, columns);
      case CSV -> new CsvPrinter(out, columns);
      case JSON -> new JsonPrinter(out, columns);
    };
  }
}
