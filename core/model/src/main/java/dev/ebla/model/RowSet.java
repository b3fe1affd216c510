package dev.ebla.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A set of row keys, as sorted ranges that do not touch. No ranges means no rows. */
public record RowSet(List<RowRange> ranges) implements Serializable {
  public static final RowSet ALL = of(RowRange.ALL);
  public static final RowSet NONE = of();

  /** Accepts ranges in any order, empty or overlapping. */
  public RowSet {
    List<RowRange> sorted = new ArrayList<>(ranges);
    sorted.removeIf(RowRange::isEmpty);
    sorted.sort(Comparator.comparing(RowRange::start));
    List<RowRange> joined = new ArrayList<>();
    for (RowRange range : sorted) {
      int last = joined.size() - 1;
      Bytes lastEnd = last < 0 ? null : joined.get(last).end();
      if (last < 0 || (lastEnd != null && lastEnd.compareTo(range.start()) < 0)) {
        joined.add(range);
      } else if (lastEnd != null && !range.endsAtOrBefore(lastEnd)) {
        joined.set(last, new RowRange(joined.get(last).start(), range.end()));
      }
    }
    ranges = List.copyOf(joined);
  }

  public static RowSet of(RowRange... ranges) {
    return new RowSet(List.of(ranges));
  }

  public boolean isEmpty() {
    return ranges.isEmpty();
  }

  public boolean contains(Bytes key) {
    return hasAnyBetween(key, key);
  }

  /** Both keys are included. */
  public boolean hasAnyBetween(Bytes first, Bytes last) {
    int found =
        Collections.binarySearch(
            ranges, new RowRange(last, null), Comparator.comparing(RowRange::start));
    return found >= 0 || (found < -1 && !ranges.get(-found - 2).endsAtOrBefore(first));
  }

  /** The smallest range that holds all of this set, which must not be empty. */
  public RowRange span() {
    return new RowRange(ranges.get(0).start(), ranges.getLast().end());
  }

  public RowSet intersect(RowRange range) {
    return intersect(of(range));
  }

  public RowSet intersect(RowSet other) {
    List<RowRange> common = new ArrayList<>();
    int mine = 0;
    int theirs = 0;
    while (mine < ranges.size() && theirs < other.ranges.size()) {
      RowRange a = ranges.get(mine);
      RowRange b = other.ranges.get(theirs);
      common.add(a.intersect(b));
      Bytes end = b.end();
      if (end == null || a.endsAtOrBefore(end)) {
        mine++;
      } else {
        theirs++;
      }
    }
    return new RowSet(common);
  }

  public RowSet union(RowSet other) {
    List<RowRange> both = new ArrayList<>(ranges);
    both.addAll(other.ranges);
    return new RowSet(both);
  }
}
