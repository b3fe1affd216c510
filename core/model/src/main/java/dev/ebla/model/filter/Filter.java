package dev.ebla.model.filter;

import dev.ebla.model.Bytes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row's cells into those that a read returns. Cells go in and come out in the order of
 * {@link dev.ebla.model.Row}. A filter that is malformed or too large cannot be constructed.
 */
public sealed interface Filter extends Serializable {
  int MAX_DEPTH = 32;

  /** The most parts in one filter, where each step of a regex counts as one. */
  int MAX_SIZE = 100_000;

  static Filter all() {
    return new Chain(List.of());
  }

  static Filter none() {
    return new Interleave(List.of());
  }

  static Filter family(String family) {
    return new ColumnRange(family, Bytes.EMPTY, null);
  }

  static Filter column(String family, Bytes qualifier) {
    return new ColumnRange(family, qualifier, qualifier.successor());
  }

  static Filter value(Bytes value) {
    return new ValueRange(value, value.successor());
  }

  static Filter regex(Part part, String regex) {
    return new Matches(part, Regex.of(regex));
  }

  static Filter chain(Filter... filters) {
    return new Chain(List.of(filters));
  }

  static Filter interleave(Filter... filters) {
    return new Interleave(List.of(filters));
  }

  /** The whole of each row in which {@code test} finds a cell. */
  static Filter rowsWith(Filter test) {
    return new Condition(test, all(), none());
  }

  /** This filter and then {@code next}. Any number of calls adds one level of depth. */
  default Filter then(Filter next) {
    List<Filter> steps = new ArrayList<>();
    for (Filter filter : List.of(this, next)) {
      steps.addAll(filter instanceof Chain chain ? chain.children() : List.of(filter));
    }
    return steps.size() == 1 ? steps.get(0) : new Chain(steps);
  }

  default List<Filter> children() {
    return List.of();
  }

  /** What this filter counts towards {@link #MAX_SIZE}, without its children. */
  default int ownSize() {
    return 1;
  }

  /** Whether this filter, or any within it, is of a kind. */
  default boolean contains(Class<? extends Filter> kind) {
    return kind.isInstance(this) || children().stream().anyMatch(child -> child.contains(kind));
  }

  /** Refuses a filter that has reached this depth and size. */
  static void checkLimits(int depth, int size) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("a filter is nested more than " + MAX_DEPTH + " deep");
    }
    if (size > MAX_SIZE) {
      throw new IllegalArgumentException(
          "a filter has more than " + MAX_SIZE + " parts and steps of regexes");
    }
  }

  /** What a regex is matched against. */
  enum Part {
    ROW_KEY,
    FAMILY,
    QUALIFIER,
    VALUE
  }

  record Matches(Part part, Regex regex) implements Filter {
    @Override
    public int ownSize() {
      return 1 + regex.size();
    }
  }

  /** About this share of rows. The key and the seed alone decide, so a retry sees the same rows. */
  record Sample(double share, int seed) implements Filter {
    public Sample {
      if (!(share >= 0 && share <= 1)) {
        throw new IllegalArgumentException("a sample's share is from 0 to 1, not " + share);
      }
    }
  }

  /** A family's qualifiers from {@code start} up to, not including, {@code end} if there is one. */
  record ColumnRange(String family, Bytes start, @Nullable Bytes end) implements Filter {}

  /** Values, by their unsigned bytes, from {@code start} up to, not including, {@code end}. */
  record ValueRange(Bytes start, @Nullable Bytes end) implements Filter {}

  /** Values as long as the mask that have all of its bits set. */
  record ValueBits(Bytes mask) implements Filter {}

  /** Timestamps from {@code from} up to, not including, {@code to}. */
  record TimeRange(long from, long to) implements Filter {
    public static final TimeRange ALL = new TimeRange(0, Long.MAX_VALUE);

    public TimeRange {
      if (from < 0 || to < from) {
        throw new IllegalArgumentException("[" + from + ", " + to + ") is not a time range");
      }
    }
  }

  /** The first {@code count} cells of each column. */
  record Versions(int count) implements Filter {
    public Versions {
      checkAtLeast("versions", count, 1);
    }
  }

  /** The first {@code count} cells of each row. */
  record CellLimit(int count) implements Filter {
    public CellLimit {
      checkAtLeast("a limit of cells", count, 1);
    }
  }

  /** All but the first {@code count} cells of each row. */
  record CellOffset(int count) implements Filter {
    public CellOffset {
      checkAtLeast("an offset of cells", count, 0);
    }
  }

  /** Makes every value empty. */
  record StripValues() implements Filter {}

  /** Sets each cell's label, which shows the branch that it came through. */
  record Label(String label) implements Filter {
    public Label {
      if (!label.matches("[a-z0-9-]{1,15}")) {
        throw new IllegalArgumentException(
            "a label is 1 to 15 of a-z, 0-9 and '-', not '" + label + "'");
      }
    }
  }

  /** Sends its cells straight to the result, past the rest of any chain. */
  record Sink() implements Filter {}

  /** Each filter reads what the one before it returns. With none, everything passes. */
  record Chain(List<Filter> children) implements Filter {
    public Chain {
      children = checked(children);
    }
  }

  /** Each filter reads the same cells. A cell that passes several is returned once for each. */
  record Interleave(List<Filter> children) implements Filter {
    public Interleave {
      children = checked(children);
    }
  }

  /** One of two filters, by whether {@code test} returns any cell. It holds the row in memory. */
  record Condition(Filter test, Filter ifAny, Filter ifNone) implements Filter {
    public Condition {
      if (checked(List.of(test, ifAny, ifNone)).stream().anyMatch(f -> f.contains(Sink.class))) {
        throw new IllegalArgumentException("a filter's condition must not hold a sink");
      }
    }

    @Override
    public List<Filter> children() {
      return List.of(test, ifAny, ifNone);
    }
  }

  private static List<Filter> checked(List<Filter> children) {
    List<Filter> copy = List.copyOf(children);
    measure(copy, 2, 1);
    return copy;
  }

  private static int measure(List<Filter> filters, int depth, int sizeSoFar) {
    int size = sizeSoFar;
    for (Filter filter : filters) {
      size += filter.ownSize();
      checkLimits(depth, size);
      size = measure(filter.children(), depth + 1, size);
    }
    return size;
  }

  private static void checkAtLeast(String what, int count, int least) {
    if (count < least) {
      throw new IllegalArgumentException(what + " must be at least " + least + ", not " + count);
    }
  }
}
