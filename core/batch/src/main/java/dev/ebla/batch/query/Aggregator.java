package dev.ebla.batch.query;

import dev.ebla.model.schema.Field;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Partial aggregates, in bounded memory. A group may come out more than once, so the engine must
 * still sum the counts and sums, and take the extremes of the extremes.
 */
final class Aggregator implements Source<Batch> {
  private static final int MAX_GROUPS = 1 << 17;
  private static final long MAX_BYTES = 16 << 20;
  private static final Values NO_NULLS = Values.ofNumbers(Long.BYTES, new long[0]);

  private final Source<Batch> source;
  private final List<Field> grouped;
  private final List<Measure> measures;
  private final int[] columnOf;
  private final Queue<Batch> ready = new ArrayDeque<>();
  private boolean ended;

  /**
   * @param fields the source's columns, which start with the grouped ones
   */
  Aggregator(
      Source<Batch> source, List<Field> fields, List<Field> grouped, List<Measure> measures) {
    this.source = source;
    this.grouped = grouped;
    this.measures = measures;
    this.columnOf =
        measures.stream()
            .mapToInt(m -> m.field() == null ? -1 : fields.indexOf(m.field()))
            .toArray();
  }

  @Override
  public @Nullable Batch next() throws IOException {
    if (ready.isEmpty() && !ended) {
      fill();
    }
    return ready.poll();
  }

  private void fill() throws IOException {
    Groups groups = new Groups(grouped);
    List<Accumulator> results = measures.stream().map(Accumulator::of).toList();
    results.forEach(result -> result.grow(groups.count()));
    while (groups.count() < MAX_GROUPS
        && groups.bytes() + results.stream().mapToLong(Accumulator::extraBytes).sum() < MAX_BYTES) {
      Batch batch = source.next();
      if (batch == null) {
        ended = true;
        break;
      }
      int[] groupOf = groups.assign(batch);
      for (int i = 0; i < results.size(); i++) {
        Batch.Column column =
            columnOf[i] < 0 ? new Batch.Column(NO_NULLS, 0) : batch.columns().get(columnOf[i]);
        results.get(i).grow(groups.count());
        results.get(i).add(column.values(), column.offset(), groupOf);
      }
    }
    List<Values> columns = new ArrayList<>(groups.keys());
    results.forEach(result -> columns.add(result.results(groups.count())));
    offer(columns, groups.count());
    for (int i = 0; i < results.size(); i++) {
      if (results.get(i) instanceof Accumulator.ExactSum sum) {
        offerSpills(sum, grouped.size() + i, columns);
      }
    }
  }

  /** Rows that have only their group's key, and a share of one sum. */
  private void offerSpills(Accumulator.ExactSum sum, int position, List<Values> whole) {
    int[] groupOf = sum.spilledGroups.toIntArray();
    int[] absent = new int[groupOf.length];
    Arrays.fill(absent, -1);
    List<Values> columns = new ArrayList<>();
    whole.forEach(
        values -> columns.add(values.select(columns.size() < grouped.size() ? groupOf : absent)));
    columns.set(position, Values.ofNumbers(Long.BYTES, sum.spilledSums.elements()));
    offer(columns, groupOf.length);
  }

  private void offer(List<Values> columns, int rows) {
    if (rows > 0) {
      ready.add(Batch.of(columns, rows));
    }
  }
}
