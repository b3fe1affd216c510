package dev.ebla.model;

import dev.ebla.model.filter.Filter;
import dev.ebla.model.filter.Filter.TimeRange;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which cells of a row a read returns. Of the chosen columns it takes the cells in {@code times},
 * of those the newest {@code versions} of each column, and gives these to {@code filter}. A row
 * with no cell left is left out, unless its table is typed and the selection not {@link
 * #isFiltered}.
 *
 * @param columns the chosen families and columns; empty chooses everything
 */
public record Selection(List<Choice> columns, TimeRange times, int versions, Filter filter)
    implements Serializable {
  /** The newest version of every column. */
  public static final Selection NEWEST = new Selection(List.of(), TimeRange.ALL, 1, Filter.all());

  /** Every version that the families' rules keep. */
  public static final Selection ALL_VERSIONS = NEWEST.withVersions(Integer.MAX_VALUE);

  /** One column, or with a null qualifier a whole family. */
  public record Choice(String family, @Nullable Bytes qualifier) implements Serializable {}

  public Selection {
    columns = List.copyOf(columns);
    if (versions < 1) {
      throw new IllegalArgumentException("versions must be at least 1, not " + versions);
    }
  }

  public Selection family(String family) {
    return with(new Choice(family, null));
  }

  public Selection column(String family, Bytes qualifier) {
    return with(new Choice(family, qualifier));
  }

  public Selection withVersions(int versions) {
    return new Selection(columns, times, versions, filter);
  }

  /** Only timestamps from {@code from} up to, not including, {@code to}. */
  public Selection during(long from, long to) {
    return new Selection(columns, new TimeRange(from, to), versions, filter);
  }

  /** Only timestamps up to and including this one. What was deleted or collected stays gone. */
  public Selection asOf(long timestamp) {
    return during(times.from(), timestamp == Long.MAX_VALUE ? timestamp : timestamp + 1);
  }

  /** Adds a filter after any that this selection has. */
  public Selection where(Filter next) {
    return new Selection(columns, times, versions, filter.then(next));
  }

  /** The families that the columns and the filter name. */
  public Stream<String> families() {
    return Stream.concat(columns.stream().map(Choice::family), familiesOf(filter));
  }

  private static Stream<String> familiesOf(Filter filter) {
    return filter instanceof Filter.ColumnRange range
        ? Stream.of(range.family())
        : filter.children().stream().flatMap(Selection::familiesOf);
  }

  /** Whether there is a time range or a filter. */
  public boolean isFiltered() {
    return times.from() > 0 || times.to() < Long.MAX_VALUE || hasFilter();
  }

  public boolean hasFilter() {
    return !(filter instanceof Filter.Chain chain && chain.children().isEmpty());
  }

  private Selection with(Choice choice) {
    List<Choice> more = new ArrayList<>(columns);
    more.add(choice);
    return new Selection(more, times, versions, filter);
  }
}
