package dev.ebla.storage.merge;

import com.google.common.hash.Hashing;
import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.RowRange;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.filter.Regex;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A filter at work on one row after another. A row passes through in small batches, unless the
 * filter has a condition, which must see all of it at once.
 */
final class FilterRun {
  private static final int BATCH_BYTES = 64 << 10;
  private static final long LARGEST_HELD_ROW_BYTES =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 32);
  private static final int CELL_OVERHEAD_BYTES = 100;

  /** Interleaves in a chain multiply, so that a small filter could otherwise fill the heap. */
  private static final int MOST_COPIES_OF_A_CELL = 1_000;

  private static final int MOST_COPIES_IN_A_BATCH = 4_000_000;

  /** A row's cells in order, and then null. */
  interface Source {
    @Nullable Cell next() throws IOException;
  }

  private final TableSchema schema;
  private final Comparator<Cell> order;
  private final List<FilterStep> steps = new ArrayList<>();
  private final FilterStep root;
  private final boolean holdsRow;
  private final boolean hasSink;
  private final List<Cell> sunk = new ArrayList<>();
  private Bytes row = Bytes.EMPTY;
  private Iterator<Cell> passed = Collections.emptyIterator();
  private boolean rowEnded;
  private long mostCells;

  /** Throws {@link IllegalArgumentException} if the filter names a family that the table lacks. */
  FilterRun(TableSchema schema, Filter filter) {
    this.schema = schema;
    order =
        Comparator.comparingInt((Cell cell) -> schema.family(cell.family()).id())
            .thenComparing(Cell::qualifier)
            .thenComparingLong(cell -> -cell.timestamp());
    root = stepsOf(List.of(filter)).get(0);
    holdsRow = filter.contains(Filter.Condition.class);
    hasSink = filter.contains(Filter.Sink.class);
  }

  void startRow(Bytes key) {
    row = key;
    steps.forEach(step -> step.startRow(key));
    passed = Collections.emptyIterator();
    rowEnded = false;
  }

  /** The row's next cell to pass, or null after the last. */
  @Nullable Cell next(Source source) throws IOException {
    while (!passed.hasNext()) {
      if (rowEnded || (!hasSink && root.isSpent())) {
        return null;
      }
      List<Cell> batch = readBatch(source);
      mostCells =
          Math.min(
              (long) batch.size() * MOST_COPIES_OF_A_CELL,
              (long) batch.size() + MOST_COPIES_IN_A_BATCH);
      List<Cell> result = root.apply(batch);
      if (!sunk.isEmpty()) {
        addCopies(sunk, result);
        result = sunk.stream().sorted(order).toList();
        sunk.clear();
      }
      passed = result.iterator();
    }
    return passed.next();
  }

  private List<Cell> readBatch(Source source) throws IOException {
    List<Cell> batch = new ArrayList<>();
    long bytes = 0;
    while (holdsRow || bytes < BATCH_BYTES) {
      Cell cell = source.next();
      if (cell == null) {
        rowEnded = true;
        break;
      }
      batch.add(cell);
      bytes += CELL_OVERHEAD_BYTES + cell.qualifier().size() + cell.value().size();
      if (bytes > LARGEST_HELD_ROW_BYTES) {
        throw new IllegalArgumentException(
            "row '%s' is above the %d MB that a filter's condition holds; select fewer cells"
                .formatted(row, LARGEST_HELD_ROW_BYTES >> 20));
      }
    }
    return batch;
  }

  private List<FilterStep> stepsOf(List<Filter> filters) {
    List<FilterStep> made = new ArrayList<>();
    for (Filter filter : filters) {
      made.add(stepOf(filter, stepsOf(filter.children())));
    }
    steps.addAll(made);
    return made;
  }

  private FilterStep stepOf(Filter filter, List<FilterStep> children) {
    return switch (filter) {
      case Filter.Chain unused -> new FilterStep.InTurn(children);
      case Filter.Interleave unused -> cells -> interleave(children, cells);
      case Filter.Condition unused ->
          cells -> children.get(children.get(0).apply(cells).isEmpty() ? 2 : 1).apply(cells);
      case Filter.Matches matches -> matching(matches.part(), matches.regex());
      case Filter.Sample sample -> new FilterStep.ByKey(key -> isSampled(key, sample));
      case Filter.ColumnRange range -> {
        String family = schema.family(range.family()).name();
        RowRange qualifiers = new RowRange(range.start(), range.end());
        yield FilterStep.keeping(
            c -> c.family().equals(family) && qualifiers.contains(c.qualifier()));
      }
      case Filter.ValueRange range -> {
        RowRange values = new RowRange(range.start(), range.end());
        yield FilterStep.keeping(c -> values.contains(c.value()));
      }
      case Filter.ValueBits bits ->
          FilterStep.keeping(c -> hasBits(c.value().sharedArray(), bits.mask().sharedArray()));
      case Filter.TimeRange range ->
          FilterStep.keeping(c -> range.from() <= c.timestamp() && c.timestamp() < range.to());
      case Filter.Versions versions -> new FilterStep.ByVersion(versions.count());
      case Filter.CellLimit limit -> new FilterStep.ByPosition(0, limit.count());
      case Filter.CellOffset offset -> new FilterStep.ByPosition(offset.count(), Long.MAX_VALUE);
      case Filter.StripValues unused ->
          FilterStep.changing(
              c -> new Cell(c.family(), c.qualifier(), c.timestamp(), Bytes.EMPTY, c.label()));
      case Filter.Label label ->
          FilterStep.changing(
              c -> new Cell(c.family(), c.qualifier(), c.timestamp(), c.value(), label.label()));
      default -> this::sink;
    };
  }

  private FilterStep matching(Filter.Part part, Regex regex) {
    return switch (part) {
      case ROW_KEY -> new FilterStep.ByKey(regex::matches);
      case FAMILY -> {
        List<String> names =
            schema.families().stream()
                .map(Family::name)
                .filter(name -> regex.matches(Bytes.utf8(name)))
                .toList();
        yield FilterStep.keeping(cell -> names.contains(cell.family()));
      }
      case QUALIFIER -> FilterStep.keeping(cell -> regex.matches(cell.qualifier()));
      case VALUE -> FilterStep.keeping(cell -> regex.matches(cell.value()));
    };
  }

  private List<Cell> interleave(List<FilterStep> branches, List<Cell> cells) {
    List<Cell> all = new ArrayList<>();
    branches.forEach(branch -> addCopies(all, branch.apply(cells)));
    all.sort(order);
    return all;
  }

  private List<Cell> sink(List<Cell> cells) {
    addCopies(sunk, cells);
    return List.of();
  }

  private void addCopies(List<Cell> to, List<Cell> cells) {
    if ((long) to.size() + cells.size() > mostCells) {
      throw new IllegalArgumentException(
          "the filter's interleaves make too many copies of the cells of row '" + row + "'");
    }
    to.addAll(cells);
  }

  private static boolean isSampled(Bytes key, Filter.Sample sample) {
    int hash = Hashing.murmur3_32_fixed(sample.seed()).hashBytes(key.sharedArray()).asInt();
    return Integer.toUnsignedLong(hash) < sample.share() * 0x1p32;
  }

  private static boolean hasBits(byte[] value, byte[] mask) {
    return value.length == mask.length
        && IntStream.range(0, mask.length).allMatch(i -> (value[i] & mask[i]) == mask[i]);
  }
}
