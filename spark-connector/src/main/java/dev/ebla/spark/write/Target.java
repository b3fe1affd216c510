package dev.ebla.spark.write;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.KeyRanges;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.cluster.Version;
import dev.ebla.spark.read.CellsView;
import dev.ebla.spark.read.Predicates;
import dev.ebla.spark.read.View;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The table that a write goes to, and the view of it in which its rows are given. */
public record Target(Version.Live version, View view) {
  /** The option that makes a write safe to repeat. */
  private static final String LOAD_ID = "load-id";

  /** The rows that pass the predicates, if they are just those of some key ranges. */
  public Optional<RowSet> rowsWhere(Predicate[] predicates) {
    Predicates known = new Predicates(view.fields());
    List<Condition> conditions =
        Arrays.stream(predicates).flatMap(p -> Stream.ofNullable(known.translate(p))).toList();
    KeyRanges ranges = view.ranges(Condition.all(conditions));
    return conditions.size() == predicates.length && ranges.rest().is(true)
        ? Optional.of(ranges.rows())
        : Optional.empty();
  }

  /** Drops whole ranges of rows, without reading them. */
  public void delete(RowSet rows, CaseInsensitiveStringMap options) {
    try (Load load = begin(optionsOf(options).overwriting(rows), List.of())) {
      load.commit(List.of());
    }
  }

  static LoadOptions optionsOf(CaseInsensitiveStringMap options) {
    return new LoadOptions(RowSet.NONE, options.get(LOAD_ID));
  }

  /** The columns that rows are shuffled and sorted by. */
  List<? extends Field> key() {
    return view instanceof CellsView ? view.order() : version.table().schema().requireTyped().key();
  }

  Load begin(LoadOptions options, List<Field> written) {
    Load load = Load.begin(version.cluster().client, version.table().name(), options);
    try {
      version.checkUnchanged(load.plan().table(), view instanceof CellsView ? List.of() : written);
      return load;
    } catch (IllegalStateException e) {
      load.close();
      throw e;
    }
  }
}
