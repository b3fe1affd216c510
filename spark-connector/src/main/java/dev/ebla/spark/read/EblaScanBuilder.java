package dev.ebla.spark.read;

import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.KeyRanges;
import dev.ebla.batch.query.Measure;
import dev.ebla.batch.query.Query;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.cluster.HadoopSettings;
import dev.ebla.spark.types.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Avg;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.expressions.aggregate.Sum;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Takes over from Spark the filters, aggregates and limits that a reader does exactly. */
public final class EblaScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownRequiredColumns,
        SupportsPushDownAggregates,
        SupportsPushDownLimit {
  private final View view;
  private final HadoopSettings hadoop;
  private final Predicates predicates;
  private final List<Predicate> pushed = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private Query query;
  private boolean averagesLongs;

  public EblaScanBuilder(View view, CaseInsensitiveStringMap options) {
    this.view = view;
    this.hadoop = view.version().hadoop().withServed(options.getBoolean("served", false));
    this.predicates = new Predicates(view.fields());
    this.query = Query.of(view.fields());
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] offered) {
    List<Predicate> left = new ArrayList<>();
    for (Predicate predicate : offered) {
      Condition condition = predicates.translate(predicate);
      if (condition == null) {
        left.add(predicate);
      } else {
        pushed.add(predicate);
        conditions.add(condition);
      }
    }
    return left.toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }

  @Override
  public void pruneColumns(StructType required) {
    Map<String, Field> byName = new HashMap<>(Map.of(FieldsView.STORED.name(), FieldsView.STORED));
    view.fields().forEach(field -> byName.put(field.name(), field));
    // Spark sees a pushed filter only if its columns are returned: see EblaScan.
    Stream<Field> tested = conditions.stream().flatMap(Condition::tests).map(Condition.In::field);
    query =
        query.selecting(
            Stream.concat(Arrays.stream(required.fieldNames()).map(byName::get), tested)
                .distinct()
                .toList());
  }

  /**
   * Only here is an average still itself. Spark then makes it a sum of the column's own type, which
   * for longs can overflow where the average would not.
   */
  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    for (AggregateFunc function : aggregation.aggregateExpressions()) {
      Field field = function instanceof Avg average ? predicates.fieldOf(average.column()) : null;
      averagesLongs |= field != null && field.type().kind() == ColumnType.Kind.LONG;
    }
    return false;
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    List<Field> grouped = new ArrayList<>();
    for (Expression expression : aggregation.groupByExpressions()) {
      Field field = predicates.fieldOf(expression);
      if (field == null || field.type().isNested()) {
        return false;
      }
      grouped.add(field);
    }
    List<Measure> measures = new ArrayList<>();
    for (AggregateFunc function : aggregation.aggregateExpressions()) {
      Measure measure = measureOf(function);
      if (measure == null || averagesLongs) {
        return false;
      }
      measures.add(measure);
    }
    query = query.groupedBy(grouped, measures);
    return true;
  }

  @Override
  public boolean pushLimit(int limit) {
    query = query.limitedTo(limit);
    return true;
  }

  @Override
  public Scan build() {
    KeyRanges ranges = view.ranges(Condition.all(conditions));
    return new EblaScan(view, ranges.rows(), query.where(ranges.rest()), hadoop);
  }

  private @Nullable Measure measureOf(AggregateFunc function) {
    if (function instanceof CountStar) {
      return new Measure(Measure.Kind.COUNT, null);
    }
    Field field =
        function.children().length == 1 ? predicates.fieldOf(function.children()[0]) : null;
    if (field == null) {
      return null;
    }
    if (function instanceof Count count && !count.isDistinct()) {
      return new Measure(Measure.Kind.COUNT, field);
    }
    if (function instanceof Sum sum && !sum.isDistinct() && Measure.canSum(field.type())) {
      return new Measure(Measure.Kind.SUM, field);
    }
    if ((function instanceof Min || function instanceof Max)
        && SparkTypes.isOrdered(field.type())) {
      return new Measure(function instanceof Min ? Measure.Kind.MIN : Measure.Kind.MAX, field);
    }
    return null;
  }
}
