package dev.ebla.cli.rows;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.tables.RangeOptions;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.TableSchema;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which keys {@code scan} and {@code count} read. */
final class KeyOptions {
  @Mixin private final RangeOptions range = new RangeOptions();

  @Option(
      names = "--key-regex",
      paramLabel = "RE",
      description = "Only keys that match as a whole.")
  private @Nullable String regex;

  RowSet rows(TableSchema schema) {
    return range.rows(schema);
  }

  Selection narrow(TableSchema schema, Selection selection) {
    if (regex == null) {
      return selection;
    }
    if (schema.typed() != null) {
      throw new CommandException(
          "--key-regex reads raw keys; for a typed key use --prefix, or ebla sql");
    }
    return selection.where(Filter.regex(Filter.Part.ROW_KEY, regex));
  }
}
