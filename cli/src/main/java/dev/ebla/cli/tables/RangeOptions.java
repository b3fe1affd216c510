package dev.ebla.cli.tables;

import dev.ebla.cli.text.KeyText;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.TableSchema;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose rows by their keys. */
public final class RangeOptions {
  @Option(names = "--prefix", paramLabel = "P", description = "Only keys that start with this.")
  private @Nullable String prefix;

  @Option(names = "--start", paramLabel = "K", description = "The first key.")
  private @Nullable String start;

  @Option(names = "--end", paramLabel = "K", description = "The key to stop before.")
  private @Nullable String end;

  public RowSet rows(TableSchema schema) {
    return new KeyText(schema).parseRows(prefix, start, end);
  }

  /** An empty argument, as from a variable that is not set, does not count. */
  boolean isGiven() {
    return Stream.of(prefix, start, end).anyMatch(text -> text != null && !text.isEmpty());
  }
}
