package dev.ebla.batch.query;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.merge.Source;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a reader does with its rows: it filters them, and then either aggregates or limits them.
 *
 * @param fields those returned; if {@code aggregates}, those grouped by, before the measures
 */
public record Query(
    List<Field> fields, Condition filter, boolean aggregates, List<Measure> measures, long limit)
    implements Serializable {

  public static Query of(List<Field> fields) {
    return new Query(fields, Condition.of(true), false, List.of(), Long.MAX_VALUE);
  }

  public Query selecting(List<Field> chosen) {
    return new Query(chosen, filter, aggregates, measures, limit);
  }

  public Query where(Condition condition) {
    return new Query(fields, condition, aggregates, measures, limit);
  }

  public Query groupedBy(List<Field> grouped, List<Measure> wanted) {
    return new Query(grouped, filter, true, wanted, limit);
  }

  public Query limitedTo(long rows) {
    return new Query(fields, filter, aggregates, measures, rows);
  }

  /** The columns that {@link #run} needs. */
  public List<Field> input() {
    return followedBy(filtered(), filter.tests().map(Condition.In::field));
  }

  /** The types of the columns that {@link #run} gives. */
  public List<ColumnType> outputTypes() {
    return Stream.concat(fields.stream().map(Field::type), measures.stream().map(Measure::type))
        .toList();
  }

  public Source<Batch> run(Source<Batch> source) {
    Source<Batch> rows = filter.is(true) ? source : filter(source);
    return aggregates ? new Aggregator(rows, filtered(), fields, measures) : limit(rows);
  }

  /** The columns that are still needed after the filter. */
  private List<Field> filtered() {
    return followedBy(fields, measures.stream().flatMap(m -> Stream.ofNullable(m.field())));
  }

  private static List<Field> followedBy(List<Field> first, Stream<Field> more) {
    return Stream.concat(first.stream(), more.distinct().filter(field -> !first.contains(field)))
        .toList();
  }

  private Source<Batch> filter(Source<Batch> source) {
    BatchFilter test = BatchFilter.of(filter, input());
    int width = filtered().size();
    return () -> {
      for (Batch batch = source.next(); batch != null; batch = source.next()) {
        Batch kept =
            new Batch(batch.columns().subList(0, width), batch.rows()).keep(test.test(batch));
        if (kept.rows() > 0) {
          return kept;
        }
      }
      return null;
    };
  }

  private Source<Batch> limit(Source<Batch> source) {
    return new Source<>() {
      private long left = limit;

      @Override
      public @Nullable Batch next() throws IOException {
        Batch batch = left == 0 ? null : source.next();
        if (batch == null) {
          return null;
        }
        int rows = (int) Math.min(left, batch.rows());
        left -= rows;
        return new Batch(batch.columns(), rows);
      }
    };
  }
}
