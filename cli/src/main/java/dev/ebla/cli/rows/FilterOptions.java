package dev.ebla.cli.rows;

import dev.ebla.cli.command.WholeNumbers;
import dev.ebla.cli.text.ColumnText;
import dev.ebla.cli.text.Escapes;
import dev.ebla.cli.text.Micros;
import dev.ebla.model.Bytes;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which cells the servers give to {@code get}, {@code scan} and {@code count}. */
final class FilterOptions {
  @Option(names = "--family", paramLabel = "F", description = "Only this family. May be repeated.")
  private List<String> families = new ArrayList<>();

  @Option(
      names = "--column",
      paramLabel = "F:Q",
      description = "Only this column, beside any --family. May be repeated.")
  private List<String> columns = new ArrayList<>();

  @Option(names = "--qualifier-start", paramLabel = "Q", description = "The first qualifier.")
  private String qualifierStart = "";

  @Option(
      names = "--qualifier-end",
      paramLabel = "Q",
      description = "The qualifier to stop before.")
  private @Nullable String qualifierEnd;

  @Option(
      names = "--qualifier-regex",
      paramLabel = "RE",
      description = "Only qualifiers that match as a whole.")
  private @Nullable String qualifierRegex;

  @Mixin private final TimeOptions times = new TimeOptions();

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      converter = Micros.class,
      description = "Only versions up to and including this time.")
  private long asOf = Long.MAX_VALUE;

  @Option(
      names = "--versions",
      paramLabel = "N",
      converter = WholeNumbers.FromOne.class,
      description = "How many versions of each column to read, newest first. Default: 1.")
  private int versions = 1;

  @Option(
      names = "--where",
      paramLabel = "F:Q=VALUE",
      description = "Only rows in which this is the column's newest value. May be repeated.")
  private List<String> conditions = new ArrayList<>();

  @Option(
      names = "--value-regex",
      paramLabel = "RE",
      description = "Only values that match as a whole.")
  private @Nullable String valueRegex;

  @Option(
      names = "--cells",
      paramLabel = "N",
      converter = WholeNumbers.FromOne.class,
      description = "At most this many cells of each row.")
  private @Nullable Integer cells;

  Selection selection(TableSchema schema) {
    Filter.TimeRange range = times.range();
    long until = asOf < range.to() ? asOf + 1 : range.to();
    Selection selection =
        chosenColumns(schema).withVersions(versions).during(Math.min(range.from(), until), until);
    if (!qualifierStart.isEmpty() || qualifierEnd != null) {
      selection = selection.where(qualifierRange(schema));
    }
    if (qualifierRegex != null) {
      selection = selection.where(Filter.regex(Filter.Part.QUALIFIER, qualifierRegex));
    }
    if (valueRegex != null) {
      selection = selection.where(Filter.regex(Filter.Part.VALUE, valueRegex));
    }
    return cells == null ? selection : selection.where(new Filter.CellLimit(cells));
  }

  /** A condition's column is read even if it is not chosen, and is then filtered out. */
  private Selection chosenColumns(TableSchema schema) {
    ColumnText names = new ColumnText(schema);
    Selection selection = Selection.NEWEST;
    Set<Filter> shown = new LinkedHashSet<>();
    for (String family : families) {
      selection = selection.family(schema.family(family).name());
      shown.add(Filter.family(family));
    }
    for (String column : columns) {
      ColumnText.Place place = names.parseColumn(column);
      if (!families.contains(place.family())) {
        selection = selection.column(place.family(), place.qualifier());
        shown.add(Filter.column(place.family(), place.qualifier()));
      }
    }
    for (String condition : conditions) {
      ColumnText.Assignment wanted = names.parseAssignment(condition);
      Filter column = Filter.column(wanted.family(), wanted.qualifier());
      selection =
          shown.isEmpty() ? selection : selection.column(wanted.family(), wanted.qualifier());
      selection =
          selection.where(
              Filter.rowsWith(
                  Filter.chain(column, new Filter.Versions(1), Filter.value(wanted.value()))));
    }
    return conditions.isEmpty() || shown.isEmpty()
        ? selection
        : selection.where(new Filter.Interleave(List.copyOf(shown)));
  }

  private Filter qualifierRange(TableSchema schema) {
    Bytes start = Escapes.parse(qualifierStart);
    Bytes end = qualifierEnd == null ? null : Escapes.parse(qualifierEnd);
    return new Filter.Interleave(
        schema.families().stream()
            .<Filter>map(family -> new Filter.ColumnRange(family.name(), start, end))
            .toList());
  }
}
