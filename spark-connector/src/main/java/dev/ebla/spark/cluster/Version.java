package dev.ebla.spark.cluster;

import dev.ebla.batch.read.Snapshot;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** A table as a query refers to it: as it will be when the query is planned, or in a snapshot. */
public sealed interface Version {
  /** More keys than this are read sooner from the files than from the servers. */
  int MOST_KEYS_IN_LOOKUP = 100;

  /** The table when the query was analysed. */
  TableDescriptor table();

  JavaSparkContext spark();

  HadoopSettings hadoop();

  /**
   * A snapshot of at least {@code rows}, which is opened after this call, when it is first needed.
   *
   * @param lookup the cells that are read, if they may be fetched from the servers at planning
   */
  Supplier<Hold> claim(RowSet rows, @Nullable Selection lookup);

  /** Looks at the files for an estimate, without fixing the snapshot that the query will read. */
  <T> T inspect(RowSet rows, Function<Snapshot, T> look);

  /** Whether these are a few whole keys, which need no flush. */
  static boolean isLookup(RowSet rows) {
    return rows.ranges().size() <= MOST_KEYS_IN_LOOKUP
        && rows.ranges().stream().allMatch(RowRange::isSingleRow);
  }

  /** Throws unless the table is still this one, and still has these fields under some name. */
  default void checkUnchanged(TableDescriptor now, List<Field> used) {
    if (now.id() != table().id()) {
      throw new IllegalStateException(
          "table '" + now.name() + "' was dropped and created again; load it anew");
    }
    for (Field field : used) {
      if (now.schema().requireTyped().fields().stream()
          .noneMatch(other -> other.withName(field.name()).equals(field))) {
        throw new IllegalStateException(
            "table '%s' has lost its column '%s'; load it anew"
                .formatted(now.name(), field.name()));
      }
    }
  }

  /** Whatever the table holds when the query is planned. */
  record Live(ClusterConnection cluster, TableDescriptor table) implements Version {
    @Override
    public JavaSparkContext spark() {
      return cluster.spark;
    }

    @Override
    public HadoopSettings hadoop() {
      return cluster.hadoop;
    }

    @Override
    public Supplier<Hold> claim(RowSet rows, @Nullable Selection lookup) {
      return cluster.snapshots.claim(table, rows, lookup);
    }

    @Override
    public <T> T inspect(RowSet rows, Function<Snapshot, T> look) {
      return cluster.inspect(table.name(), rows, look);
    }

    /** A named snapshot, which must be of this table or of an earlier one with its name. */
    public Named at(String snapshot) {
      return Named.of(cluster, snapshot).checkIsOf(table.name(), table.id());
    }
  }

  /** A snapshot that has a name. */
  record Named(String name, Hold hold, JavaSparkContext spark, HadoopSettings hadoop)
      implements Version {
    public static Named of(ClusterConnection cluster, String name) {
      return new Named(name, cluster.openNamed(name), cluster.spark, cluster.hadoop);
    }

    /** Needs no cluster. */
    public static Named stored(JavaSparkContext spark, URI root, String name) {
      Snapshot snapshot =
          Unchecked.call(() -> Snapshot.openStored(root, name, spark.hadoopConfiguration()));
      return new Named(name, new Hold(snapshot), spark, HadoopSettings.of(spark));
    }

    /** Throws unless the snapshot's table had this name, or this id. */
    public Named checkIsOf(String tableName, long tableId) {
      if (table().id() != tableId && !table().name().equalsIgnoreCase(tableName)) {
        throw new IllegalArgumentException(
            "snapshot '%s' is of table '%s', not of '%s'"
                .formatted(name, table().name(), tableName));
      }
      return this;
    }

    @Override
    public TableDescriptor table() {
      return hold.snapshot().table();
    }

    @Override
    public Supplier<Hold> claim(RowSet rows, @Nullable Selection lookup) {
      return () -> hold;
    }

    @Override
    public <T> T inspect(RowSet rows, Function<Snapshot, T> look) {
      return look.apply(hold.snapshot());
    }
  }
}
