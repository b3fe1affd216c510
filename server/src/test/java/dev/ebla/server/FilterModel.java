package dev.ebla.server;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Selection;
import dev.ebla.model.filter.Filter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random selections, and what each means for a whole row at once. */
record FilterModel(Random random) {
  static final Comparator<Cell> ROW_ORDER =
      Comparator.comparing(Cell::family)
          .thenComparing(Cell::qualifier)
          .thenComparingLong(cell -> -cell.timestamp());

  String family() {
    return pick("f", "g");
  }

  Bytes qualifier() {
    return Bytes.utf8(pick("", "a1", "xa1y", "b"));
  }

  /** Some are large, so that a row passes through a server's filter in several batches. */
  Bytes value() {
    return Bytes.utf8(random.nextInt(12) == 0 ? "z".repeat(40_000) : pick("", "x", "y", "xy"));
  }

  Selection selection(LongSupplier time) {
    Selection selection = Selection.NEWEST.withVersions(pick(1, 2, Integer.MAX_VALUE));
    for (int i = pick(0, 0, 1, 2); i > 0; i--) {
      selection =
          random.nextBoolean()
              ? selection.family(family())
              : selection.column(family(), qualifier());
    }
    if (random.nextInt(4) == 0) {
      selection = selection.asOf(time.getAsLong());
    }
    return random.nextInt(5) == 0 ? selection : selection.where(filter(3, true, time));
  }

  private Filter filter(int depth, boolean maySink, LongSupplier time) {
    Supplier<List<Filter>> children =
        () ->
            Stream.generate(() -> filter(depth - 1, maySink, time))
                .limit(1 + random.nextInt(3))
                .toList();
    Supplier<Filter> branch = () -> filter(depth - 1, false, time);
    long from = time.getAsLong();
    return switch (random.nextInt(depth == 0 ? 12 : 22)) {
      case 0 -> Filter.regex(Filter.Part.ROW_KEY, pick("r[0-4]", "r", ".*[357]"));
      case 1 -> Filter.regex(Filter.Part.FAMILY, pick("f", "[fg]"));
      case 2 -> Filter.regex(Filter.Part.QUALIFIER, pick("a[0-9]", ".*1.*", "b?"));
      case 3 -> Filter.regex(Filter.Part.VALUE, pick("x", "x?y", "[xy]*"));
      case 4 ->
          random.nextBoolean()
              ? Filter.column(family(), qualifier())
              : new Filter.ColumnRange(family(), qualifier(), pick(null, qualifier()));
      case 5 -> new Filter.ValueRange(value(), pick(null, value()));
      case 6 -> new Filter.TimeRange(from, Math.max(from, time.getAsLong()));
      case 7 -> new Filter.Versions(pick(1, 2));
      case 8 -> new Filter.CellLimit(pick(1, 3, 7));
      case 9 -> new Filter.CellOffset(pick(1, 4));
      case 10 -> pick(new Filter.StripValues(), new Filter.ValueBits(Bytes.utf8("y")));
      case 11 ->
          maySink && random.nextBoolean() ? new Filter.Sink() : new Filter.Label(pick("a", "b"));
      case 12, 13, 14, 15 -> new Filter.Chain(children.get());
      case 16, 17, 18, 19 -> new Filter.Interleave(children.get());
      default -> new Filter.Condition(branch.get(), branch.get(), branch.get());
    };
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static List<Cell> select(Selection selection, Bytes key, List<Cell> stored) {
    List<Cell> chosen =
        keep(
            stored,
            cell ->
                selection.columns().isEmpty()
                    || selection.columns().stream().anyMatch(choice -> isChosen(choice, cell)));
    List<Cell> sunk = new ArrayList<>();
    Filter whole =
        Filter.chain(
            selection.times(), new Filter.Versions(selection.versions()), selection.filter());
    List<Cell> passed = apply(whole, key, chosen, sunk);
    return Stream.concat(sunk.stream(), passed.stream()).sorted(ROW_ORDER).toList();
  }

  private static boolean isChosen(Selection.Choice choice, Cell cell) {
    return choice.family().equals(cell.family())
        && (choice.qualifier() == null || choice.qualifier().equals(cell.qualifier()));
  }

  private static List<Cell> apply(Filter filter, Bytes key, List<Cell> cells, List<Cell> sunk) {
    if (filter instanceof Filter.Chain) {
      List<Cell> passed = cells;
      for (Filter step : filter.children()) {
        passed = apply(step, key, passed, sunk);
      }
      return passed;
    } else if (filter instanceof Filter.Interleave) {
      return filter.children().stream()
          .flatMap(branch -> apply(branch, key, cells, sunk).stream())
          .sorted(ROW_ORDER)
          .toList();
    } else if (filter instanceof Filter.Condition condition) {
      boolean any = !apply(condition.test(), key, cells, sunk).isEmpty();
      return apply(any ? condition.ifAny() : condition.ifNone(), key, cells, sunk);
    } else if (filter instanceof Filter.Sink) {
      sunk.addAll(cells);
      return List.of();
    }
    List<Cell> passed = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      if (passes(filter, key, cells.subList(0, i), cell)) {
        Bytes value = filter instanceof Filter.StripValues ? Bytes.EMPTY : cell.value();
        String label = filter instanceof Filter.Label given ? given.label() : cell.label();
        passed.add(new Cell(cell.family(), cell.qualifier(), cell.timestamp(), value, label));
      }
    }
    return passed;
  }

  private static boolean passes(Filter filter, Bytes key, List<Cell> before, Cell cell) {
    if (filter instanceof Filter.Matches matches) {
      Bytes text =
          switch (matches.part()) {
            case ROW_KEY -> key;
            case FAMILY -> Bytes.utf8(cell.family());
            case QUALIFIER -> cell.qualifier();
            case VALUE -> cell.value();
          };
      return text.toUtf8().matches(matches.regex().source().toUtf8());
    } else if (filter instanceof Filter.ColumnRange range) {
      return range.family().equals(cell.family())
          && within(cell.qualifier(), range.start(), range.end());
    } else if (filter instanceof Filter.ValueRange range) {
      return within(cell.value(), range.start(), range.end());
    } else if (filter instanceof Filter.ValueBits bits) {
      int mask = bits.mask().sharedArray()[0];
      return cell.value().size() == 1 && (cell.value().sharedArray()[0] & mask) == mask;
    } else if (filter instanceof Filter.TimeRange range) {
      return range.from() <= cell.timestamp() && cell.timestamp() < range.to();
    } else if (filter instanceof Filter.Versions versions) {
      return keep(before, cell::sameColumn).size() < versions.count();
    } else if (filter instanceof Filter.CellLimit limit) {
      return before.size() < limit.count();
    }
    return !(filter instanceof Filter.CellOffset offset) || before.size() >= offset.count();
  }

  private static boolean within(Bytes bytes, Bytes start, Bytes end) {
    return start.compareTo(bytes) <= 0 && (end == null || bytes.compareTo(end) < 0);
  }

  private static List<Cell> keep(List<Cell> cells, Predicate<Cell> test) {
    return cells.stream().filter(test).toList();
  }
}
