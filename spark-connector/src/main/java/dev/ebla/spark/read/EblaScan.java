package dev.ebla.spark.read;

import com.google.common.base.Suppliers;
import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.KeyRanges;
import dev.ebla.batch.query.Query;
import dev.ebla.batch.query.Reading;
import dev.ebla.batch.query.ScanSize;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.cluster.HadoopSettings;
import dev.ebla.spark.types.SparkTypes;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportOrdering;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A query on some rows of one snapshot. */
final class EblaScan
    implements SupportsReportStatistics, SupportsReportOrdering, SupportsRuntimeV2Filtering {
  private static final int RANGES_SHOWN = 4;

  /** How much larger rows are in Spark's memory than in a file, where that is all that is known. */
  private static final int EXPANSION = 8;

  private final View view;
  private final RowSet rows;
  private final Query query;
  private final View.Plan plan;
  private final EblaReaderFactory readers;
  private final Batch whole;
  private final Supplier<Statistics> statistics = Suppliers.memoize(this::estimate);

  /**
   * Spark gives a runtime filter to the scan, and at once asks it for a batch. Several nodes of a
   * plan can share a scan, so the filter must hold for that batch alone.
   */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<@Nullable Condition> runtimeFilter = new ThreadLocal<>();

  EblaScan(View view, RowSet rows, Query query, HadoopSettings hadoop) {
    this.view = view;
    this.rows = rows;
    this.query = query;
    this.plan = view.plan(rows, query);
    this.readers = new EblaReaderFactory(hadoop, query, plan);
    this.whole = new Parts(rows, Condition.of(true));
  }

  @Override
  public StructType readSchema() {
    return EblaReaderFactory.schemaOf(query);
  }

  @Override
  public String description() {
    int count = rows.ranges().size();
    StringBuilder text = new StringBuilder("Ebla ").append(view.version().table().name());
    text.append(
        ", %d key ranges: %s"
            .formatted(count, rows.ranges().subList(0, Math.min(count, RANGES_SHOWN))));
    if (!query.filter().is(true)) {
      text.append(", tests: ")
          .append(query.filter().tests().map(test -> test.field().name()).distinct().toList());
    }
    if (query.aggregates()) {
      text.append(
          ", aggregates: %s by %s"
              .formatted(query.measures(), query.fields().stream().map(Field::name).toList()));
    }
    return text + (query.limit() == Long.MAX_VALUE ? "" : ", limit: " + query.limit());
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetric.all();
  }

  @Override
  public SortOrder[] outputOrdering() {
    return view.order().stream()
        .takeWhile(field -> returns(field) && SparkTypes.isOrdered(field.type()))
        .map(field -> Expressions.sort(SparkTypes.referenceTo(field), SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }

  @Override
  public NamedReference[] filterAttributes() {
    return query.fields().stream()
        .filter(field -> field instanceof Field.KeyPart && returns(field))
        .map(SparkTypes::referenceTo)
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    Predicates known = new Predicates(query.fields());
    runtimeFilter.set(
        Condition.all(
            Arrays.stream(predicates)
                .flatMap(p -> Stream.ofNullable(known.translate(p)))
                .toList()));
  }

  @Override
  public Batch toBatch() {
    Condition filter = runtimeFilter.get();
    runtimeFilter.remove();
    if (filter == null) {
      return whole;
    }
    KeyRanges ranges = view.ranges(filter);
    return new Parts(rows.intersect(ranges.rows()), ranges.rest());
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return view.stream(checkpoint, readers);
  }

  @Override
  public Statistics estimateStatistics() {
    return statistics.get();
  }

  /**
   * Spark then keeps the filters in its plan. It makes a runtime filter for a join only if it sees
   * a filter on the other side.
   */
  @Override
  public boolean reflectsFullyPushedDownFilters() {
    return false;
  }

  private boolean returns(Field field) {
    return !query.aggregates() && query.fields().contains(field);
  }

  private Statistics estimate() {
    ScanSize size = view.size(rows, query.fields()).orElse(null);
    if (size == null) {
      return new Estimate(OptionalLong.empty(), OptionalLong.empty());
    }
    long bytes =
        size.rows().isPresent()
            ? size.rows().getAsLong() * (Long.BYTES + readSchema().defaultSize())
                + 2 * size.storedBytes()
            : EXPANSION * size.storedBytes();
    return new Estimate(OptionalLong.of(Math.max(1, bytes)), size.rows());
  }

  private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  private final class Parts implements Batch {
    private final RowSet wanted;
    private final Condition hint;

    Parts(RowSet wanted, Condition hint) {
      this.wanted = wanted;
      this.hint = hint;
    }

    /** Spark sums the counts, so a count of no rows needs a task to say 0. */
    @Override
    public InputPartition[] planInputPartitions() {
      List<? extends View.Part> parts = plan.parts(wanted, hint);
      return parts.isEmpty() && query.aggregates()
          ? new InputPartition[] {new NoRows("")}
          : parts.toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return readers;
    }
  }

  private record NoRows(String host) implements View.Part {
    @Override
    public Reading open(Configuration conf, Query query) {
      return Reading.of(() -> null, () -> {});
    }
  }
}
